#pragma once

// The narrow phase. Each function gives the candidate points of a pair, whatever their gaps.

#include "reference/collision/contact.hpp"
#include "reference/solid.hpp"

namespace slipcheck::reference {

// Any shape as A against a sphere, or a capsule, as B.
Manifold collide_sphere(const Solid& a, const Solid& sphere);
Manifold collide_capsule(const Solid& a, const Solid& capsule);

Manifold collide_plane_box(const Solid& plane, const Solid& box);
// No points if the boxes are further apart than `reach`.
Manifold collide_boxes(const Solid& a, const Solid& b, const Real& reach);

}  // namespace slipcheck::reference
