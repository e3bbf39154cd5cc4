#pragma once

// Semismooth Newton on a balanced problem, made safe by proximal steps.

#include <functional>
#include <vector>

#include "reference/solve/linear.hpp"
#include "reference/solve/problem.hpp"

namespace slipcheck::reference {

// The best impulses that a method found.
template <class T>
struct Attempt {
  std::vector<T> x;
  double residual = 0;
};

struct NewtonSettings {
  double goal = 0;     // the residual to stop at
  double sigma = 0;    // the first proximal weight
  int most_steps = 0;  // factorisations
  std::function<bool()> stop = [] { return false; };
};

// Each proximal step solves the problem with sigma (x - centre) added to y, which makes it well posed
// even where W is singular. Sigma falls after a success and rises after a failure.
template <class T>
Attempt<T> proximal_newton(const Problem<T>& problem, std::vector<T> x, const NewtonSettings& settings);

// Factors the derivative of the defect, given that of its projection.
template <class T>
Inverse<T> factor_newton(const Problem<T>& problem, const std::vector<Entry<T>>& derivative, double sigma);

}  // namespace slipcheck::reference
