#include "reference/number/vector.hpp"

namespace slipcheck::reference {

Vector exact(const Vec3& a) { return {a.x, a.y, a.z}; }
Vec3 rounded(const Vector& a) {
  return {static_cast<double>(a.x), static_cast<double>(a.y), static_cast<double>(a.z)};
}

Vector operator+(const Vector& a, const Vector& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
Vector operator-(const Vector& a, const Vector& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
Vector operator-(const Vector& a) { return {-a.x, -a.y, -a.z}; }
Vector operator*(const Real& s, const Vector& a) { return {s * a.x, s * a.y, s * a.z}; }
Vector operator/(const Vector& a, const Real& s) { return {a.x / s, a.y / s, a.z / s}; }
Real dot(const Vector& a, const Vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vector cross(const Vector& a, const Vector& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
Vector each_times(const Vector& a, const Vector& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
Real norm(const Vector& a) { return sqrt(dot(a, a)); }
bool is_zero(const Vector& a) { return is_zero(a.x) && is_zero(a.y) && is_zero(a.z); }

std::array<Vector, 2> tangents(const Vector& n) {
  const Real sign = n.z < 0 ? -1 : 1;
  const Real a = -1 / (sign + n.z);
  const Real b = n.x * n.y * a;
  return {Vector{1 + sign * n.x * n.x * a, sign * b, -sign * n.x}, Vector{b, sign + n.y * n.y * a, -n.y}};
}

Quaternion turned(const Quaternion& q, const Vector& turn) {
  if (is_zero(turn)) return q;
  const Real angle = norm(turn);
  const Real half = 0.5 * angle;
  const Quaternion by{cos(half), sin(half) / angle * turn};
  const Quaternion product{by.w * q.w - dot(by.axis, q.axis),
                           by.w * q.axis + q.w * by.axis + cross(by.axis, q.axis)};
  const Real shrink = 1 / sqrt(product.w * product.w + dot(product.axis, product.axis));
  return {shrink * product.w, shrink * product.axis};
}

Axes axes_of(const Quaternion& q) {
  const Real one = 1;
  const Vector& v = q.axis;
  const Vector s = 2 / (q.w * q.w + dot(v, v)) * v;
  const Vector squares = each_times(s, v);
  const Vector mixed{s.y * v.z, s.z * v.x, s.x * v.y};
  const Vector skew = q.w * s;
  return {Vector{one - squares.y - squares.z, mixed.z + skew.z, mixed.y - skew.y},
          Vector{mixed.z - skew.z, one - squares.x - squares.z, mixed.x + skew.x},
          Vector{mixed.y + skew.y, mixed.x - skew.x, one - squares.x - squares.y}};
}

Vector to_body(const Axes& axes, const Vector& world) {
  return {dot(axes[0], world), dot(axes[1], world), dot(axes[2], world)};
}
Vector to_world(const Axes& axes, const Vector& body) {
  return body.x * axes[0] + body.y * axes[1] + body.z * axes[2];
}

Twist operator+(const Twist& a, const Twist& b) { return {a.linear + b.linear, a.angular + b.angular}; }
Twist operator-(const Twist& a, const Twist& b) { return {a.linear - b.linear, a.angular - b.angular}; }
Twist operator*(const Real& s, const Twist& a) { return {s * a.linear, s * a.angular}; }
Real dot(const Twist& a, const Twist& b) { return dot(a.linear, b.linear) + dot(a.angular, b.angular); }

}  // namespace slipcheck::reference
