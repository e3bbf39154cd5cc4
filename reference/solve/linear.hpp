#pragma once

// Linear systems. Eigen's decompositions are slow to compile, so they stay behind this header.

#include <functional>
#include <vector>

#include "reference/solve/problem.hpp"

namespace slipcheck::reference {

template <class T>
struct Inverse {
  // A singular matrix gives numbers that are not finite.
  std::function<std::vector<T>(const std::vector<T>&)> solve;
  int sign = 1;  // of the determinant
};

// Factors A + B W, the form of every Newton matrix here. Entries at the same place add up.
template <class T>
Inverse<T> factor(const std::vector<Entry<T>>& a, const std::vector<Entry<T>>& b, const SparseRows<T>& w);

// The amounts of the columns whose sum is nearest to `target`.
std::vector<double> least_squares(const std::vector<std::vector<double>>& columns,
                                  const std::vector<double>& target);

}  // namespace slipcheck::reference
