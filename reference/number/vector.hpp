#pragma once

// Vectors, rotations and twists at 50 digits.

#include <array>

#include "reference/number/real.hpp"
#include "slipcheck/math.hpp"

namespace slipcheck::reference {

struct Vector {
  Real x, y, z;

  const Real& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  Real& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
};

Vector exact(const Vec3& a);
Vec3 rounded(const Vector& a);

Vector operator+(const Vector& a, const Vector& b);
Vector operator-(const Vector& a, const Vector& b);
Vector operator-(const Vector& a);
Vector operator*(const Real& s, const Vector& a);
Vector operator/(const Vector& a, const Real& s);
Real dot(const Vector& a, const Vector& b);
Vector cross(const Vector& a, const Vector& b);
Vector each_times(const Vector& a, const Vector& b);
Real norm(const Vector& a);
bool is_zero(const Vector& a);

// An orthonormal pair across the unit vector n (Duff et al. 2017): x and y for n = z.
std::array<Vector, 2> tangents(const Vector& n);

struct Quaternion {
  Real w;
  Vector axis;
};

// `q`, then a rotation about `turn` by its length in radians; normalised.
Quaternion turned(const Quaternion& q, const Vector& turn);

// A body's own axes, in the world frame.
using Axes = std::array<Vector, 3>;

// `q` need not have unit length.
Axes axes_of(const Quaternion& q);
Vector to_body(const Axes& axes, const Vector& world);
Vector to_world(const Axes& axes, const Vector& body);

// A velocity and angular velocity, or an impulse and angular impulse about a body's centre.
struct Twist {
  Vector linear, angular;
};

Twist operator+(const Twist& a, const Twist& b);
Twist operator-(const Twist& a, const Twist& b);
Twist operator*(const Real& s, const Twist& a);
Real dot(const Twist& a, const Twist& b);

}  // namespace slipcheck::reference
