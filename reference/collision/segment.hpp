#pragma once

#include <array>

#include "reference/number/vector.hpp"

namespace slipcheck::reference {

// The points centre + t * axis for |t| <= half_length. The axis has unit length.
struct Segment {
  Vector centre, axis;
  Real half_length;

  Vector at(const Real& t) const { return centre + t * axis; }
};

// The t of the segment's point that is closest to `point`.
Real closest_on(const Segment& segment, const Vector& point);

// The t on each segment of a closest pair of points.
std::array<Real, 2> closest_between(const Segment& a, const Segment& b);

// The t of the segment's point that is closest to the box |x_i| <= half_extents_i.
Real closest_to_box(const Segment& segment, const Vector& half_extents);

}  // namespace slipcheck::reference
