#pragma once

// Linear systems. Only linear.cpp sees Eigen's decompositions, which are slow to compile.

#include <functional>
#include <vector>

#include "reference/solve/problem.hpp"

namespace slipcheck::reference {

// Solves for one right-hand side. A singular matrix gives numbers that are not finite.
template <class T>
using Inverse = std::function<std::vector<T>(const std::vector<T>&)>;

// Factors A + B W, the form of every Newton matrix here. Entries at the same place add up.
template <class T>
Inverse<T> factor(const std::vector<Entry<T>>& a, const std::vector<Entry<T>>& b,
                  const std::vector<std::vector<Term<T>>>& w);

}  // namespace slipcheck::reference
