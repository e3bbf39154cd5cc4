#include "solver/pieces/rim.hpp"

#include <numbers>
#include <optional>
#include <utility>

namespace slipcheck::solver {
namespace {

// Seen along a line, a rim of radius 1 is an ellipse with the semi-axes 1 and b, and the line is a point
// (x, y). The ellipse's normal (x / (w + c), y / w), where c = 1 − b², passes through that point if
//
//     F(w) = (x / (w + c))² + (b y / w)² = 1.
//
// The root w > 0 is the nearest foot. The greatest root w < 0, if it is above −c, is a second locally nearest
// one, on the far side of the major axis. F is convex on both sides, so Newton's method moves steadily from a
// start where F ≥ 1 to the root, away from w = 0.
struct EllipseFoot {
  double x, y, b, c;

  std::optional<double> root_from(double w) const {
    constexpr int most_iterations = 100;
    for (int i = 0; i < most_iterations; ++i) {
      if (w + c <= 0) return std::nullopt;
      const double p = x / (w + c);
      const double q = b * y / w;
      const double excess = p * p + q * q - 1;
      const double slope = -2 * (p * p / (w + c) + q * q / w);
      if (excess <= 1e-15) break;
      if (slope * w >= 0) return std::nullopt;
      w -= excess / slope;
    }
    return w;
  }
};

// Where a point of one rim is from the nearest point of another, and how each rim runs there.
struct RimApproach {
  Vec3 apart, tangent, other_tangent;
};

RimApproach rim_approach(const Rim& rim, const Vec3& spoke, const Rim& other) {
  const Vec3 point = rim.centre - other.centre + rim.radius * spoke;
  const Vec3 other_spoke = direction(across(point, other.axis));
  return {point - other.radius * other_spoke, cross(rim.axis, spoke), cross(other.axis, other_spoke)};
}

}  // namespace

Few<Vec3> normals_to_line(const Rim& rim, const Vec3& point, const Vec3& along) {
  // Keeps an ellipse seen edge on, and a point on its axis, from dividing by zero.
  constexpr double least = 1e-14;
  const Vec3 sideways = cross(along, rim.axis);
  const Vec3 major = direction_across(sideways, along, any_across(along));
  const Vec3 minor = cross(along, major);
  const Vec3 seen = (point - rim.centre) / rim.radius;
  const double y = dot(seen, minor);
  const EllipseFoot foot{dot(seen, major), sign_of(y) * std::max(std::abs(y), least),
                         std::max(std::abs(dot(along, rim.axis)), least), dot(sideways, sideways)};
  const double pole = foot.b * std::abs(foot.y);
  Few<Vec3> normals;
  for (const double start : {std::max(pole, std::abs(foot.x) - foot.c), -pole}) {
    if (const std::optional<double> w = foot.root_from(start))
      normals.push_back(direction(foot.x / (*w + foot.c) * major + foot.y / *w * minor));
  }
  return normals;
}

// The distance from a point that goes round the smaller rim to the other has at most four minima. Two come
// close together where the rims almost touch side by side or one inside the other, which is towards the
// other's centre or away from it. So the samples that bracket them are densest there.
Few<Vec3> normals_between(const Rim& one, const Rim& other) {
  if (one.radius > other.radius) return normals_between(other, one);
  constexpr int samples = 48;
  static const std::array<std::array<double, 2>, samples + 1> turns = [] {
    std::array<std::array<double, 2>, samples + 1> made{};
    for (int i = 0; i <= samples; ++i) {
      const double even = 2 * std::numbers::pi * (i % samples) / samples;
      const double angle = even - 0.45 * std::sin(2 * even);
      made[i] = {std::cos(angle), std::sin(angle)};
    }
    return made;
  }();
  const Vec3 first = direction_across(other.centre - one.centre, one.axis, any_across(one.axis));
  const Vec3 second = cross(one.axis, first);
  const auto recedes = [&](const Vec3& spoke) {
    const RimApproach at = rim_approach(one, spoke, other);
    return dot(at.apart, at.tangent) >= 0;
  };
  Few<Vec3> normals;
  Vec3 before = first;
  bool receded = recedes(before);
  for (const auto& [cosine, sine] : std::span(turns).subspan(1)) {
    const Vec3 spoke = cosine * first + sine * second;
    const bool was_nearing = !std::exchange(receded, recedes(spoke));
    if (was_nearing && receded) {
      const RimApproach at = rim_approach(one, bisect_turn(before, spoke, recedes), other);
      // The first fails for parallel tangents, and the second for rims that touch.
      normals.insert(normals.end(), {direction(cross(at.tangent, at.other_tangent)), direction(at.apart)});
    }
    before = spoke;
  }
  return normals;
}

}  // namespace slipcheck::solver
