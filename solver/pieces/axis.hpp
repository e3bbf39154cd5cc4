#pragma once

// The direction that separates two convex pieces most. Their separation along it is their signed distance.

#include "solver/pieces/piece.hpp"

namespace slipcheck::solver {

struct Axis {
  Vec3 normal{0, 0, 1};  // from a to b
  double gap = -HUGE_VAL;
};

// If the pieces are further apart than `margin`, it may be any direction that shows it. `b` is no plane.
Axis best_axis(const Piece& a, const Piece& b, double margin);

}  // namespace slipcheck::solver
