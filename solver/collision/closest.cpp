#include "solver/collision/closest.hpp"

namespace slipcheck::solver {

// Rare, and so kept out of the many places where `separation_from_box` is inlined.
[[gnu::noinline]] Separation separation_inside_box(const Vec3& point, const Vec3& half_extents) {
  const Vec3 beyond = absolute(point) - half_extents;
  const int axis = greatest_axis(beyond);
  Vec3 face;
  face[axis] = sign_of(point[axis]);
  return {face, beyond[axis]};
}

double closest_to_point(const Segment& segment, const Vec3& point) {
  const double length_squared = dot(segment.half, segment.half);
  if (length_squared == 0) return 0;
  return std::clamp(dot(point - segment.centre, segment.half) / length_squared, -1.0, 1.0);
}

double closest_to_segment(const Segment& segment, const Segment& other) {
  const Vec3 across = cross(segment.half, other.half);
  const double skew = dot(across, across);
  const double on_lines = skew > 0 ? dot(cross(other.centre - segment.centre, other.half), across) / skew : 0;
  const Vec3 guess = segment.at(std::clamp(on_lines, -1.0, 1.0));
  return closest_to_point(segment, other.at(closest_to_point(other, guess)));
}

// The slope of the squared distance rises along the segment, and is linear between the places where
// the segment crosses the plane of a face. So bracket its zero between two of those and interpolate.
double closest_to_box(const Segment& segment, const Vec3& half_extents) {
  struct Sample {
    double t, slope;
  };
  const auto sample = [&](double t) {
    const Vec3 point = segment.at(t);
    return Sample{t, dot(point - clamp_to_box(point, half_extents), segment.half)};
  };
  Sample low = sample(-1);
  Sample high = sample(1);
  if (low.slope >= 0) return -1;
  if (high.slope <= 0) return 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (segment.half[axis] == 0) continue;
    for (const double side : {-1.0, 1.0}) {
      const double t = (side * half_extents[axis] - segment.centre[axis]) / segment.half[axis];
      if (t <= low.t || t >= high.t) continue;
      const Sample crossing = sample(t);
      (crossing.slope < 0 ? low : high) = crossing;
    }
  }
  return low.t + (high.t - low.t) * low.slope / (low.slope - high.slope);
}

}  // namespace slipcheck::solver
