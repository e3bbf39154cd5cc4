#pragma once

// The narrow phase for bodies as sets of convex pieces.

#include <span>
#include <vector>

#include "reference/collision/contact.hpp"
#include "reference/collision/seams.hpp"

namespace slipcheck::reference {

// One manifold for each normal of the pieces that are within `reach`. B is no surface and no plane. `seams`
// smooths them, if it is given.
std::vector<Manifold> collide_piecewise(std::span<const Solid> solids, int a, int b, double reach,
                                        Seams* seams);

}  // namespace slipcheck::reference
