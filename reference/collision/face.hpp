#pragma once

// Contacts with one given face of a box, whether or not it is the nearest.

#include "reference/collision/contact.hpp"
#include "reference/solid.hpp"

namespace slipcheck::reference {

struct BoxFace {
  const Solid& box;
  int axis = 0;
  Vector normal;  // outward: the box's axis or its opposite
};

// The face whose outward normal is nearest to `direction`.
BoxFace face_towards(const Solid& box, const Vec3& direction);

// The points of a box, capsule or sphere that lie over the face, with the face's normal. The box is A.
Manifold collide_face(const BoxFace& face, const Solid& other);

// The contact of a ball with the face's plane, as if the face had no rim.
Contact touch_face_plane(const BoxFace& face, const Vector& centre, const Real& radius);

}  // namespace slipcheck::reference
