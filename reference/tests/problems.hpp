#pragma once

// Random one-step contact problems of 1 to 16 contacts, many of them degenerate on purpose.

#include <cstdint>

#include "reference/solve/rows.hpp"

namespace slipcheck::reference {

enum class Family {
  face,         // a box on a plane: at rest, sliding, spinning, tilted or bouncing
  stack,        // two to four boxes, with mass ratios of up to 1e6
  corner,       // boxes, balls and capsules in a corner of three planes
  degenerate,   // one body on coincident or collinear points
  cone_edge,    // a box whose load is on the edge of the friction cone, with zero slip
  random_grip,  // up to four bodies held at random points along random normals
};
constexpr int family_count = 6;

// Always has a solution: supports are static, and only a body on one plane bounces.
RowProblem generate_problem(Family family, std::uint64_t seed);

int contact_count(const RowProblem& problem);

}  // namespace slipcheck::reference
