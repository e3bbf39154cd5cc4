#pragma once

// The narrow phase: a table of shape pairs, and the function of each.

#include <span>

#include "reference/collision/contact.hpp"
#include "reference/solid.hpp"

namespace slipcheck::reference {

// Gives the candidate points of A and B, whatever their gaps. It may give none if all exceed `reach`.
using Collide = Manifold(const Solid& a, const Solid& b, double reach);

struct ShapePair {
  Shape a, b;
  Collide* collide;  // null for a pair that collides piece by piece
};

// Every pair of shapes that the reference can collide, each in one order.
std::span<const ShapePair> shape_pairs();

// The entry for the two shapes in either order, or null.
const ShapePair* find_shape_pair(Shape one, Shape other);
// The same, but throws InputError if there is none.
const ShapePair& shape_pair_of(const Solid& one, const Solid& other);

// Whether the table has every pair of the scene's shapes. Two that cannot be dynamic need no entry.
bool has_shape_pairs(const Scene& scene);

// Any two shapes that have a function, in either order.
Collide collide_shapes;

// The face of the box `other` that is most opposed to `normal`, clipped to that face of the box `owner`.
Manifold touch_box_face(const Solid& owner, int axis, const Vector& normal, const Solid& other);

Collide collide_plane_box, collide_plane_capsule, collide_plane_sphere;
Collide collide_boxes, collide_box_capsule, collide_box_sphere;
Collide collide_capsules, collide_capsule_sphere;
Collide collide_spheres;

}  // namespace slipcheck::reference
