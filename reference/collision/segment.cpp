#include "reference/collision/segment.hpp"

#include <algorithm>
#include <vector>

namespace slipcheck::reference {
namespace {

Real within(const Segment& segment, const Real& t) {
  return std::clamp(t, -segment.half_length, segment.half_length);
}

Vector beyond_box(const Vector& point, const Vector& half_extents) {
  Vector excess;
  for (int axis = 0; axis < 3; ++axis) {
    excess[axis] = point[axis] - std::clamp(point[axis], -half_extents[axis], half_extents[axis]);
  }
  return excess;
}

// The segment's ends and its crossings of the box's face planes, in order.
std::vector<Real> crossings(const Segment& segment, const Vector& half_extents) {
  std::vector<Real> cuts{-segment.half_length, segment.half_length};
  for (int axis = 0; axis < 3; ++axis) {
    if (is_zero(segment.axis[axis])) continue;
    for (const Real& face : {-half_extents[axis], half_extents[axis]}) {
      const Real t = (face - segment.centre[axis]) / segment.axis[axis];
      if (abs(t) < segment.half_length) cuts.push_back(t);
    }
  }
  std::sort(cuts.begin(), cuts.end());
  return cuts;
}

}  // namespace

Real closest_on(const Segment& segment, const Vector& point) {
  return within(segment, dot(point - segment.centre, segment.axis));
}

std::array<Real, 2> closest_between(const Segment& a, const Segment& b) {
  const Vector offset = b.centre - a.centre;
  const Vector across = cross(a.axis, b.axis);
  const Real sine_squared = dot(across, across);
  // Any start will do for parallel segments.
  const Real on_lines = sine_squared > 1e-80 ? dot(cross(offset, b.axis), across) / sine_squared : Real();
  const Real on_b = closest_on(b, a.at(within(a, on_lines)));
  return {closest_on(a, b.at(on_b)), on_b};
}

// Between two crossings the squared distance is a parabola in t.
Real closest_to_box(const Segment& segment, const Vector& half_extents) {
  const std::vector<Real> cuts = crossings(segment, half_extents);
  Real best, least;
  for (std::size_t piece = 0; piece + 1 < cuts.size(); ++piece) {
    Real t = 0.5 * (cuts[piece] + cuts[piece + 1]);
    const Vector excess = beyond_box(segment.at(t), half_extents);
    if (is_zero(excess)) return t;
    Real curvature;
    for (int axis = 0; axis < 3; ++axis) {
      if (!is_zero(excess[axis])) curvature += segment.axis[axis] * segment.axis[axis];
    }
    if (curvature > 0)
      t = std::clamp(t - dot(excess, segment.axis) / curvature, cuts[piece], cuts[piece + 1]);
    const Vector remaining = beyond_box(segment.at(t), half_extents);
    const Real distance_squared = dot(remaining, remaining);
    if (piece == 0 || distance_squared < least) {
      best = t;
      least = distance_squared;
    }
  }
  return best;
}

}  // namespace slipcheck::reference
