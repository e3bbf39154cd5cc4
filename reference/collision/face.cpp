#include "reference/collision/face.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "reference/collision/pairs.hpp"
#include "reference/collision/segment.hpp"

namespace slipcheck::reference {
namespace {

// The balls at the ends of that part of a capsule's axis which is over the face. A sphere's axis is a point.
Manifold balls_over_face(const BoxFace& face, const Solid& other, double half_length) {
  const Segment core{other.position, other.axes[2], half_length};
  const Real margin = 1e-9 * other.body->radius;
  Real from = -core.half_length, to = core.half_length;
  for (const int side : {(face.axis + 1) % 3, (face.axis + 2) % 3}) {
    const Real offset = dot(core.centre - face.box.position, face.box.axes[side]);
    const Real slope = dot(core.axis, face.box.axes[side]);
    const Real half = face.box.body->half_extents[side];
    if (abs(slope) * core.half_length <= margin) {
      if (abs(offset) > half + margin) return {};
      continue;
    }
    from = std::max(from, -offset / slope - half / abs(slope));
    to = std::min(to, -offset / slope + half / abs(slope));
  }
  if (from > to + margin) return {};
  Manifold manifold{.points = {touch_face_plane(face, core.at(from), other.body->radius)}};
  if (to - from > margin) manifold.points.push_back(touch_face_plane(face, core.at(to), other.body->radius));
  return manifold;
}

}  // namespace

BoxFace face_towards(const Solid& box, const Vec3& direction) {
  const Vec3 local = rounded(to_body(box.axes, exact(direction)));
  const int axis =
      std::ranges::max(std::array{0, 1, 2}, {}, [&](int index) { return std::abs(local[index]); });
  return {box, axis, local[axis] < 0 ? -box.axes[axis] : box.axes[axis]};
}

Manifold collide_face(const BoxFace& face, const Solid& other) {
  if (other.body->shape == Shape::box) return touch_box_face(face.box, face.axis, face.normal, other);
  return balls_over_face(face, other, other.body->shape == Shape::capsule ? other.body->half_length : 0);
}

Contact touch_face_plane(const BoxFace& face, const Vector& centre, const Real& radius) {
  const Real height = dot(centre - face.box.position, face.normal) - face.box.body->half_extents[face.axis];
  return {centre - height * face.normal, centre - radius * face.normal, face.normal, height - radius};
}

}  // namespace slipcheck::reference
