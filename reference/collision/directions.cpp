// Where two rims are nearest. A polynomial of degree 8 vanishes wherever their distance is stationary, so the
// roots of its derivative part those places, however close they are.

#include "reference/collision/directions.hpp"

#include <array>

namespace slipcheck::reference {
namespace {

// In rising powers.
using Octic = std::array<double, 9>;

Octic product_of(const Octic& a, const Octic& b) {
  Octic product{};
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; i + j < product.size(); ++j) product[i + j] += a[i] * b[j];
  }
  return product;
}

Octic less_multiple(Octic a, double factor, const Octic& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] -= factor * b[i];
  return a;
}

// Where `is_low` changes from its value at `from`.
template <class IsLow>
double bisected(double from, double to, int bits, IsLow is_low) {
  const bool low = is_low(from);
  for (int bit = 0; bit < bits; ++bit) {
    const double middle = (from + to) / 2;
    (is_low(middle) == low ? from : to) = middle;
  }
  return (from + to) / 2;
}

// -1, 1 and the extrema between them, in order.
std::vector<double> monotone_spans(const Octic& polynomial, int degree) {
  if (degree < 2) return {-1, 1};
  Octic slope{};
  for (int i = 1; i <= degree; ++i) slope[i - 1] = i * polynomial[i];
  const auto falls = [&](double t) {
    double value = 0;
    for (int i = degree - 1; i >= 0; --i) value = value * t + slope[i];
    return value < 0;
  };
  const std::vector<double> spans = monotone_spans(slope, degree - 1);
  std::vector<double> ends{-1};
  for (std::size_t i = 1; i < spans.size(); ++i) {
    if (falls(spans[i - 1]) != falls(spans[i])) ends.push_back(bisected(spans[i - 1], spans[i], 26, falls));
  }
  ends.push_back(1);
  return ends;
}

// A point p of the rim, from the other's centre and at the angle 2 atan t from u towards v, has the height z
// over the other's plane. With s = p . p', the distance is stationary where s² (p² - z²) = R² (s - z z')².
Octic stationary_polynomial(const Rim<Vec3>& rim, const Vec3& u, const Vec3& v, const Rim<Vec3>& other) {
  // (constant + cosine cos + sine sin) (1 + t²)
  const auto wave = [](double constant, double cosine, double sine) {
    return Octic{constant + cosine, 2 * sine, constant - cosine};
  };
  const Vec3 d = (rim.centre - other.centre) / rim.radius;
  const Vec3& axis = other.outward;
  const double ratio = other.radius / rim.radius;
  const Octic one = wave(1, 0, 0);
  const Octic square = wave(dot(d, d) + 1, 2 * dot(d, u), 2 * dot(d, v)), s = wave(0, dot(d, v), -dot(d, u));
  const Octic z = wave(dot(d, axis), dot(u, axis), dot(v, axis)),
              climb = wave(0, dot(v, axis), -dot(u, axis));
  const Octic aside = less_multiple(product_of(square, one), 1, product_of(z, z));
  const Octic outwards = less_multiple(product_of(s, one), 1, product_of(z, climb));
  return less_multiple(product_of(product_of(s, s), aside), ratio * ratio, product_of(outwards, outwards));
}

}  // namespace

std::vector<Vec3> nearest_radials(const Rim<Vec3>& rim, const Rim<Vec3>& other) {
  // Nearest points often lie on a line of symmetry, so the halves of the rim are made to meet elsewhere.
  const Vec3 towards = unit_across(other.centre - rim.centre, rim.outward);
  const Vec3 start = 0.96 * towards + 0.28 * cross(rim.outward, towards);
  std::vector<Vec3> radials;
  for (const Vec3& u : {start, -start}) {
    const Vec3 v = cross(rim.outward, u);
    const auto radial = [&](double t) { return ((1 - t * t) * u + 2 * t * v) / (1 + t * t); };
    const auto nears = [&](double t) { return drift_from_rim(rim, radial(t), other) < 0; };
    const std::vector<double> ends = monotone_spans(stationary_polynomial(rim, u, v, other), 8);
    for (std::size_t i = 1; i < ends.size(); ++i) {
      if (nears(ends[i - 1]) && !nears(ends[i]))
        radials.push_back(radial(bisected(ends[i - 1], ends[i], 53, nears)));
    }
  }
  return radials;
}

// Newton's method, with the slope from a difference. Where the rims run side by side the root is not simple,
// but then the estimate is as near as any other point.
Vector refine_radial(const Rim<Vector>& rim, const Rim<Vector>& other, const Vec3& estimate) {
  constexpr int iterations = 3;
  const Real nudge = 1e-25;
  Vector radial = unit_across(exact(estimate), rim.outward);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const Vector tangent = cross(rim.outward, radial);
    const Real drift = drift_from_rim(rim, radial, other);
    const Real slope = (drift_from_rim(rim, radial + nudge * tangent, other) - drift) / nudge;
    if (abs(drift) >= 1e-6 * slope) break;
    radial = unit_along(radial - drift / slope * tangent);
  }
  return radial;
}

}  // namespace slipcheck::reference
