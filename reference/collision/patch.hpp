#pragma once

// The part of a piece's core with which it touches along a normal.

#include <array>
#include <vector>

#include "reference/collision/posed.hpp"

namespace slipcheck::reference {

struct Patch {
  enum class Kind { point, line, polygon, disc, plane };

  Kind kind = Kind::point;
  // A polygon's are anticlockwise about `normal`. A disc has only its centre, and a plane one of its points.
  std::vector<Vector> corners;
  Vector normal;  // outward, unless it is a point or a line
  std::array<Vector, 2>
      spine;    // the furthest point of the core, and the far end of the flattest line from it
  Real radius;  // of a disc

  bool is_flat() const { return kind >= Kind::polygon; }
  // Where the line through `point` along n meets the plane of a flat patch.
  Vector under(const Vector& point, const Vector& n) const;
};

// `outward` is a unit vector. If it is the normal of a face, give that face.
Patch patch_of(const Posed& posed, const Vector& outward, int face = -1);

// Unit, in the plane of a cylinder's `cap`: towards the first of the points of its rim. That is the deepest
// against `opposite`, the outward normal of what it touches. If it lies flat, it is where the load leans.
Vector first_on_rim(const Patch& cap, const Solid& cylinder, const Solid& other, const Vector& opposite);

// Eight points, 45 degrees apart.
std::vector<Vector> rim_points(const Patch& cap, const Vector& first);

}  // namespace slipcheck::reference
