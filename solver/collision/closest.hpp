#pragma once

// Closest points of simple sets. A box is centred on the origin and aligned with the axes.

#include "solver/collision/collider.hpp"

namespace slipcheck::solver {

// The points centre + t half, for t from -1 to 1.
struct Segment {
  Vec3 centre, half;

  Vec3 at(double t) const { return centre + t * half; }
};

// Up to 30 degrees, the point where two lines cross can run far along them in one step. Held by that point
// alone, they would rock about it and sink into each other.
constexpr double shallow_cosine = 0.867;
// Of a round shape's distance from a line: so far to the side, its own normal differs by 17 degrees.
constexpr double most_sideways = 0.3;

// A range of a segment's parameter.
struct Interval {
  double low = -1, high = 1;

  // Keeps the part where |start + t rate| <= limit.
  void clip(double start, double rate, double limit) {
    if (rate == 0) {
      if (std::abs(start) > limit) high = -HUGE_VAL;
      return;
    }
    low = std::max(low, (-sign_of(rate) * limit - start) / rate);
    high = std::min(high, (sign_of(rate) * limit - start) / rate);
  }
  bool empty() const { return low > high; }
};

// How a point lies to a surface.
struct Separation {
  Vec3 normal;          // outward
  double distance = 0;  // negative inside
};

inline Vec3 clamp_to_box(const Vec3& p, const Vec3& half) {
  const auto clamp = [](double x, double limit) { return std::min(std::max(x, -limit), limit); };
  return {clamp(p.x, half.x), clamp(p.y, half.y), clamp(p.z, half.z)};
}

// The direction and length of `offset`, with the unit vector `fallback` for a zero offset.
inline Separation separation_along(const Vec3& offset, const Vec3& fallback) {
  const double distance = norm(offset);
  return {distance > 0 ? (1 / distance) * offset : fallback, distance};
}

Separation separation_inside_box(const Vec3& point, const Vec3& half_extents);

[[gnu::always_inline]] inline Separation separation_from_box(const Vec3& point, const Vec3& half_extents) {
  const Separation outside = separation_along(point - clamp_to_box(point, half_extents), {});
  return outside.distance > 0 ? outside : separation_inside_box(point, half_extents);
}

// Each returns the parameter of the point of `segment` that is closest to the other set.
double closest_to_point(const Segment& segment, const Vec3& point);
double closest_to_segment(const Segment& segment, const Segment& other);
double closest_to_box(const Segment& segment, const Vec3& half_extents);

}  // namespace slipcheck::solver
