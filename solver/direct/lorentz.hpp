#pragma once

// The algebra of the cone x >= |(y, z)|, as interior-point methods use it. A point with y = z = 0 stays so,
// and then all of this reduces to that of the positive numbers.

#include "slipcheck/math.hpp"

namespace slipcheck::solver::lorentz {

// Positive inside the cone.
inline double determinant(const Vec3& a) { return a.x * a.x - (a.y * a.y + a.z * a.z); }

// The Jordan product, which is zero for complementary points.
inline Vec3 product(const Vec3& a, const Vec3& b) {
  return {dot(a, b), a.x * b.y + b.x * a.y, a.x * b.z + b.x * a.z};
}

// The c with product(a, c) = b.
inline Vec3 quotient(const Vec3& b, const Vec3& a) {
  const double x = (a.x * b.x - a.y * b.y - a.z * b.z) / determinant(a);
  const double per_axis = 1 / a.x;
  return {x, (b.y - x * a.y) * per_axis, (b.z - x * a.z) * per_axis};
}

// The inverse of how far `inside` can go along `step` before it leaves the cone; not positive if it never
// does.
inline double inverse_room(const Vec3& inside, const Vec3& step) {
  const double c = determinant(inside);
  const double b = inside.x * step.x - inside.y * step.y - inside.z * step.z;
  return (std::sqrt(std::max(b * b - c * determinant(step), 0.0)) - b) / c;
}

// Nesterov and Todd's symmetric map W, with W p = W^-1 q for two points inside the cone.
struct Scaling {
  Vec3 w;
  double eta = 1;

  static Scaling between(const Vec3& p, const Vec3& q) {
    const double size_p = std::sqrt(determinant(p));
    const double size_q = std::sqrt(determinant(q));
    const Vec3 unit_p = (1 / size_p) * p;
    const Vec3 unit_q = (1 / size_q) * q;
    const double scale = 1 / std::sqrt(2 + 2 * dot(unit_p, unit_q));
    return {scale * (unit_q + Vec3{unit_p.x, -unit_p.y, -unit_p.z}), std::sqrt(size_q / size_p)};
  }

  Vec3 apply(const Vec3& a) const {
    const double across = w.y * a.y + w.z * a.z;
    const double shift = a.x + across / (1 + w.x);
    return eta * Vec3{w.x * a.x + across, a.y + shift * w.y, a.z + shift * w.z};
  }

  // An entry of W^2.
  double squared(int i, int j) const {
    return eta * eta * (2 * w[i] * w[j] + (i != j ? 0 : i == 0 ? -1 : 1));
  }
};

}  // namespace slipcheck::solver::lorentz
