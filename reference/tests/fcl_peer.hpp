#pragma once

// The Flexible Collision Library, as a peer for distances.

#include "slipcheck/scene.hpp"

namespace slipcheck::reference {

// Between two bodies that are apart at their start poses. Neither is a plane. `size` is about theirs.
double fcl_distance(const Body& a, const Body& b, double size);

}  // namespace slipcheck::reference
