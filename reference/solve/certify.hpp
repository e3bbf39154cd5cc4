#pragma once

// Solves a contact problem and proves it.

#include <vector>

#include "reference/solve/rows.hpp"

namespace slipcheck::reference {

// The reference works towards the first, and vouches for nothing worse than the second.
constexpr double certificate_goal = 1e-30;
constexpr double certificate_limit = 1e-12;

// A larger problem gets no certificate, since trying could take hours.
constexpr std::size_t most_rows = 6000;

struct Solution {
  std::vector<Real> impulses;
  // The largest defect of the contact law, at 50 digits. Each row's is weighted by its effective mass,
  // and divided by the largest weighted speed of any row, so it has no unit.
  double certificate = 0;
};

// `guess` is empty, or has an impulse for every row.
Solution certify(const RowProblem& problem, const std::vector<Real>& guess, double goal = certificate_goal);

}  // namespace slipcheck::reference
