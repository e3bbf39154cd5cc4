#pragma once

// The true distance between two bodies, in double. It decides which contacts there are and brackets the time
// of a meeting. The contacts themselves, and that time, are then found at 50 digits.

#include <array>
#include <vector>

#include "reference/solid.hpp"

namespace slipcheck::reference {

// The points within `radius` of a box, which for a capsule is a segment and for a sphere a point. A plane is
// all that lies behind its z axis.
struct Hull {
  bool plane = false;
  Vec3 half_extents;
  double radius = 0;

  Vec3 centre;
  std::array<Vec3, 3> axes;
  Vec3 velocity, spin;  // a sphere's spin is zero, since it does not move the surface

  // How far the hull reaches from its centre along a unit direction; zero for a plane.
  double extent(const Vec3& direction) const;
  // From the centre to each corner of the inner box.
  std::vector<Vec3> arms() const;
  // Where the path has taken it after `time`.
  Hull after(double time) const;
};

Hull hull_of(const Solid& solid, const Twist& velocity);

// The width of the slab across `normal` that lies between A and B. For a plane it must be the plane's normal.
double gap_along(const Hull& a, const Hull& b, const Vec3& normal);

struct Distance {
  Vec3 normal;     // from A to B
  double gap = 0;  // m; in overlap, minus the shortest move that parts them
};

// The greatest `gap_along` any direction.
Distance distance_between(const Hull& a, const Hull& b);

// A lower bound on that, from bounding balls, which is much cheaper.
double least_gap(const Hull& a, const Hull& b);

}  // namespace slipcheck::reference
