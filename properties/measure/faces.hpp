#pragma once

// The flat faces on which bodies lie: the top of a support, and the foot of a body.

#include <optional>
#include <vector>

#include "slipcheck/scene.hpp"

namespace slipcheck {

// A rectangle in the body's frame whose normal is the z axis, and above which the body has nothing.
struct FlatTop {
  Vec3 centre;
  double half_x = 0, half_y = 0;

  // Whether `point`, in the body's frame, is over or under it and at least `margin` from its rim.
  bool covers(const Vec3& point, double margin) const;
};

// Of a box, or the square within a cylinder's cap. A hull, a compound of unturned boxes, a mesh or a
// heightfield has one if its top is flat and fills the rectangle that bounds it.
std::optional<FlatTop> flat_top(const Body& body);

// The outline of the points on which a body stands.
struct Foot {
  // In the body's frame, from the point under its centre, and in order. A disc has eight.
  std::vector<Vec3> corners;
  double radius = 0;  // m: to the furthest corner
  // m: to the nearest edge. An engine may keep only three or four points of a face that has more, and an
  // even triangle within a circle reaches half as far. So with more than four corners, it is halved.
  double half_width = 0;
  // Whether the corners lie evenly on one circle around a principal axis, so that the body can spin in place
  // and every load on them brakes it alike.
  bool is_even = false;
  // Whether it is one face, and no part of the body reaches out beyond it.
  bool is_outermost = false;
};

// Of a body as it starts, on a floor with the normal `up`. Nothing unless its centre is over the foot.
std::optional<Foot> foot_of(const Body& body, const Vec3& up);

}  // namespace slipcheck
