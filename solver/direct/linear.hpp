#pragma once

#include <span>

namespace slipcheck::solver {

// Solves matrix x = rhs in place by elimination with row exchanges, and leaves x in `rhs`. The matrix is
// square and stored by rows. Skipping zeros makes a stack's banded matrix cheap, and a fixed order of
// operations gives the same bits on every CPU. Returns false if the matrix is singular.
bool solve_linear(std::span<double> matrix, std::span<double> rhs);

}  // namespace slipcheck::solver
