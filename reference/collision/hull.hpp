#pragma once

// The true distance between two bodies, in double. It decides which contacts there are and brackets the time
// of a meeting. The contacts themselves, and that time, are then found at 50 digits.

#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "reference/solid.hpp"

namespace slipcheck::reference {

// One convex piece of a body, on the body's path. A plain shape is also known as the points within `radius`
// of a box, which for a capsule is a segment and for a sphere a point. A plane is all that lies behind its z
// axis.
struct Hull {
  const Geometry* geometry = nullptr;
  const Piece* piece = nullptr;
  bool plain = true;  // the body is a box, capsule, plane or sphere
  bool plane = false;
  Vec3 half_extents;
  double radius = 0;

  Vec3 centre;  // of the body
  std::array<Vec3, 3> axes;
  Vec3 velocity, spin;  // a sphere's spin is zero, since it does not move the surface

  // How far the hull reaches from its centre along a unit direction; zero for a plane.
  double extent(const Vec3& direction) const;
  // From the centre to each corner of the core.
  std::vector<Vec3> arms() const;
  Vec3 to_world(const Vec3& local) const { return local.x * axes[0] + local.y * axes[1] + local.z * axes[2]; }
  Vec3 to_body(const Vec3& world) const {
    return {dot(axes[0], world), dot(axes[1], world), dot(axes[2], world)};
  }
  // Another piece of the same body.
  Hull with_piece(int index) const;
  // Where the path has taken it after `time`.
  Hull after(double time) const;
};

// Of the body's first piece.
Hull hull_of(const Solid& solid, const Twist& velocity);

// The width of the slab across `normal` that lies between A and B. For a plane it must be the plane's normal.
double gap_along(const Hull& a, const Hull& b, const Vec3& normal);

struct Distance {
  Vec3 normal;     // from A to B
  double gap = 0;  // m; in overlap, minus the shortest move that parts them
};

// The greatest `gap_along` any direction. If that exceeds `enough`, so does the result, but it may be less.
Distance distance_between(const Hull& a, const Hull& b, double enough = HUGE_VAL);

// A lower bound on that, from bounding balls, which is much cheaper.
double least_gap(const Hull& a, const Hull& b);

// The pieces of A's body and of B's that may be within `distance` of each other.
std::vector<std::pair<int, int>> near_pieces(const Hull& a, const Hull& b, double distance);

// Those of the body of `whole` that may be within `distance` of the one piece `other`.
std::vector<int> pieces_near(const Hull& whole, const Hull& other, double distance);

}  // namespace slipcheck::reference
