#pragma once

#include "slipcheck/scene.hpp"

namespace slipcheck {

// The part as a body of its own, without name or mass, that starts at the part's pose in the compound.
Body body_of(const Part& part);

// The reverse, for a convex solid.
Part part_of(const Body& body);

}  // namespace slipcheck
