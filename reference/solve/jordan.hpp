#pragma once

// The Jordan algebra of the cone head > |tail|.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace slipcheck::reference {

// A head and a tail of up to two; what is not used is zero.
template <class T>
using ConePoint = std::array<T, 3>;

template <class T>
T inner(const ConePoint<T>& a, const ConePoint<T>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// Of a point with itself, its determinant: positive inside the cone and zero on its edge.
template <class T>
T lorentz(const ConePoint<T>& a, const ConePoint<T>& b) {
  return a[0] * b[0] - a[1] * b[1] - a[2] * b[2];
}

template <class T>
ConePoint<T> jordan(const ConePoint<T>& a, const ConePoint<T>& b) {
  return {inner(a, b), a[0] * b[1] + b[0] * a[1], a[0] * b[2] + b[0] * a[2]};
}

// The c with p o c = b.
template <class T>
ConePoint<T> jordan_quotient(const ConePoint<T>& b, const ConePoint<T>& p) {
  const T head = lorentz(p, b) / lorentz(p, p);
  return {head, (b[1] - head * p[1]) / p[0], (b[2] - head * p[2]) / p[0]};
}

template <class T>
ConePoint<T> shifted(const ConePoint<T>& a, const T& length, const ConePoint<T>& along) {
  return {a[0] + length * along[0], a[1] + length * along[1], a[2] + length * along[2]};
}

// The inner product of two moves from p, each relative to p's distance from the cone's edge.
template <class T>
double relative_inner(const ConePoint<T>& p, const ConePoint<T>& a, const ConePoint<T>& b) {
  const T depth = lorentz(p, p);
  return static_cast<double>((2 * lorentz(p, a) * lorentz(p, b) / depth - lorentz(a, b)) / depth);
}

// The factor by which the two eigenvalues of p o z differ from `target`: one if p o z = (target, 0, 0),
// and infinite if p or z is outside the cone.
template <class T>
double off_centre(const ConePoint<T>& p, const ConePoint<T>& z, double target) {
  const auto depth_p = static_cast<double>(lorentz(p, p));
  const auto depth_z = static_cast<double>(lorentz(z, z));
  if (!(p[0] > 0 && z[0] > 0 && depth_p > 0 && depth_z > 0 && target > 0)) {
    return std::numeric_limits<double>::infinity();
  }
  const double mean = static_cast<double>(inner(p, z)) / target;
  const double product = depth_p * depth_z / (target * target);
  const double larger = mean + std::sqrt(std::max(0.0, mean * mean - product));
  return std::max(larger, larger / product);
}

}  // namespace slipcheck::reference
