#pragma once

#include <vector>

#include "reference/solve/problem.hpp"

namespace slipcheck::reference {

// Projected Gauss-Seidel sweeps over a balanced problem without cone blocks.
void sweep(const Problem<double>& problem, std::vector<double>& x, int sweeps);

}  // namespace slipcheck::reference
