#pragma once

// The directions in which corners, lines and rims are furthest apart. Each is written once, for Vec3 and for
// Vector. None has unit length unless it says so.

#include <cmath>
#include <utility>
#include <vector>

#include "reference/number/vector.hpp"

namespace slipcheck::reference {

template <class V>
using ScalarOf = decltype(V::x);

// The circle that bounds a cylinder's cap.
template <class V>
struct Rim {
  V centre, outward;  // `outward` is the cap's unit normal
  ScalarOf<V> radius;
};

// Zero for zero.
template <class V>
V unit_along(const V& a) {
  const ScalarOf<V> length = norm(a);
  return is_zero(length) ? a : 1 / length * a;
}

// The part of `a` across a unit axis. Unlike a difference, this stays across it however small it is.
template <class V>
V part_across(const V& a, const V& axis) {
  return cross(axis, cross(a, axis));
}

// The unit vector along that part, or any across the axis if there is none.
template <class V>
V unit_across(const V& a, const V& axis) {
  const V part = part_across(a, axis);
  if (dot(part, part) > 1e-200) return unit_along(part);
  return unit_along(cross(axis, axis.x * axis.x < 0.5 ? V{1, 0, 0} : V{0, 1, 0}));
}

template <class V>
V rim_to_point(const Rim<V>& rim, const V& point) {
  const V offset = point - rim.centre;
  return offset - rim.radius * unit_across(offset, rim.outward);
}

// The direction across a line, on the cap's side, at which the gap from the rim to the line has a maximum;
// zero if there is none.
//
// Seen along the line, the rim is an ellipse with half axes a >= b, and the line is a point (x, y). The gap
// along (1, t) is greatest at the last root of G(t) = y - x t + (a² - b²) t / sqrt(a² + b² t²). G is concave,
// so Newton's method falls to that root from infinity.
template <class V>
V rim_to_line(const Rim<V>& rim, const V& point, const V& unit) {
  using Scalar = ScalarOf<V>;
  using std::sqrt;
  constexpr int most_iterations = 200;
  const V minor = unit_across(rim.outward, unit);
  const V offset = point - rim.centre;
  V major = cross(minor, unit);
  if (dot(offset, major) < 0) major = -major;
  const Scalar x = dot(offset, major), y = dot(offset, minor);
  const Scalar cosine = dot(rim.outward, unit), sine = dot(rim.outward, minor);
  const Scalar aa = rim.radius * rim.radius, bb = aa * cosine * cosine, focal = aa * sine * sine;
  Scalar t = 1e30;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    const Scalar square = aa + bb * t * t;
    const Scalar share = focal / (square * sqrt(square));
    const Scalar fall = x - share * aa;  // -G'
    if (fall <= 0) return iteration == 0 ? minor : V{};
    const Scalar next = (y + share * bb * t * t * t) / fall;
    if (next < 0) return {};
    if (next >= t) break;
    t = next;
  }
  return major + t * minor;
}

// The rate at which the squared distance to the rim `other` grows along `rim`, at its point in the unit
// direction `radial`. Only its sign and roots matter.
template <class V>
ScalarOf<V> drift_from_rim(const Rim<V>& rim, const V& radial, const Rim<V>& other) {
  return dot(rim_to_point(other, rim.centre + rim.radius * radial), cross(rim.outward, radial));
}

// The unit directions, from the centre of `rim`, of its points at which the distance to `other` has a
// minimum.
std::vector<Vec3> nearest_radials(const Rim<Vec3>& rim, const Rim<Vec3>& other);

// One of those at 50 digits.
Vector refine_radial(const Rim<Vector>& rim, const Rim<Vector>& other, const Vec3& estimate);

}  // namespace slipcheck::reference
