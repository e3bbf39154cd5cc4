#pragma once

#include "slipcheck/scene.hpp"

namespace slipcheck::solver {

struct Nearest {
  double gap = 0;  // m: the least signed distance between a piece of one body and a piece of the other
  Vec3 normal;     // from a to b
};

// For the bodies at their start poses, of which one is solid. Two primitives are asked through `collide`, as
// in a scene of primitives, unless `by_pieces` is set.
Nearest nearest_between(const Body& a, const Body& b, bool by_pieces = false);

}  // namespace slipcheck::solver
