#pragma once

// Vectors and rotations in double. The reference does not compute with them, so that it shares no
// arithmetic with what it judges.

#include <cmath>

namespace slipcheck {

struct Vec3 {
  double x = 0, y = 0, z = 0;

  constexpr double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr double& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  bool operator==(const Vec3&) const = default;
};

constexpr Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec3 operator*(double s, const Vec3& a) { return {s * a.x, s * a.y, s * a.z}; }
constexpr Vec3 operator/(const Vec3& a, double s) { return {a.x / s, a.y / s, a.z / s}; }
constexpr Vec3& operator+=(Vec3& a, const Vec3& b) { return a = a + b; }
constexpr Vec3& operator-=(Vec3& a, const Vec3& b) { return a = a - b; }
constexpr double dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double norm(const Vec3& a) { return std::sqrt(dot(a, a)); }

// The unit vector along `a`, or zero for zero.
inline Vec3 direction(const Vec3& a) {
  const double length = norm(a);
  return length > 0 ? a / length : Vec3{};
}

// A unit quaternion that turns the body frame into the world frame.
struct Quat {
  double w = 1, x = 0, y = 0, z = 0;

  bool operator==(const Quat&) const = default;
};

// The rotation `b` followed by the rotation `a`.
constexpr Quat operator*(const Quat& a, const Quat& b) {
  return {a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z, a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
          a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x, a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}
constexpr Quat inverse(const Quat& q) { return {q.w, -q.x, -q.y, -q.z}; }

inline Quat normalized(const Quat& q) {
  const double length = std::sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z);
  return {q.w / length, q.x / length, q.y / length, q.z / length};
}

constexpr Vec3 rotate(const Quat& q, const Vec3& v) {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 twice = 2 * cross(axis, v);
  return v + q.w * twice + cross(axis, twice);
}

// The rotation about `turn` by its length in radians.
inline Quat rotation(const Vec3& turn) {
  const double half = norm(turn) / 2;
  const Vec3 axis = std::sin(half) * direction(turn);
  return {std::cos(half), axis.x, axis.y, axis.z};
}

// The inverse of `rotation`: axis times angle, the short way round.
inline Vec3 rotation_vector(const Quat& q) {
  const Vec3 axis = (q.w < 0 ? -1.0 : 1.0) * Vec3{q.x, q.y, q.z};
  return 2 * std::atan2(norm(axis), std::abs(q.w)) * direction(axis);
}

}  // namespace slipcheck
