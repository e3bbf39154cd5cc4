#pragma once

// What the seams of a compound's flat top may do to a body that has sunk into it. The parts are solids of
// their own, so the body then really meets their edges, as the law `seam` says of tiles. A mesh's inner edges
// get no such excuse.

#include <span>
#include "slipcheck/scene.hpp"

namespace slipcheck {

// Whether the body overlaps some part by less than it does the whole, which is `depth`, and by more than
// `level` less. Its shortest way out of that part may then be sideways.
bool may_catch_on_a_part(const Body& compound, const BodyState& base, const Body& body,
                         const BodyState& state, double depth, double level);

// rad: a ball of radius R that has sunk by d meets an edge whose normal leans by up to √(2 d / R). Zero
// unless it overlaps two parts in these poses, which are in the compound's frame.
double lean_at_seams(const Body& compound, const Body& ball, std::span<const Vec3> centres);

}  // namespace slipcheck
