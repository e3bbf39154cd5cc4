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
// one, on the far side of the major axis. 1 / √F is concave and almost straight on both sides, so Newton's
// method on it moves fast and steadily from a start where F ≥ 1 to the root, away from w = 0.
struct EllipseFoot {
  double x, y, b, c;

  std::optional<double> root_from(double w) const {
    constexpr int most_iterations = 100;
    for (int i = 0; i < most_iterations; ++i) {
      if (w + c <= 0) return std::nullopt;
      const double p = x / (w + c);
      const double q = b * y / w;
      const double f = p * p + q * q;
      const double slope = -2 * (p * p / (w + c) + q * q / w);
      if (f <= 1 + 1e-15) break;
      if (slope * w >= 0) return std::nullopt;
      w -= 2 * f * (std::sqrt(f) - 1) / slope;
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

// The distance from a point that goes round the smaller rim to the other has at most four minima, and samples
// bracket them. Two can share a bracket only where the rims run almost side by side, so around such a minimum
// the search goes on with samples that close in on it.
Few<Vec3> normals_between(const Rim& one, const Rim& other) {
  if (one.radius > other.radius) return normals_between(other, one);
  constexpr int samples = 24;
  constexpr double spacing = 2 * std::numbers::pi / samples;
  constexpr double side_by_side = 0.5;  // the sine of the angle between the tangents
  constexpr int halvings = 20;
  Few<Vec3> normals;
  Few<Vec3> doubtful;
  const auto recedes = [&](const Vec3& spoke) {
    const RimApproach at = rim_approach(one, spoke, other);
    return dot(at.apart, at.tangent) >= 0;
  };
  // `spoke_at(i)` turns onwards with i.
  const auto scan = [&](int count, const auto& spoke_at) {
    Vec3 before = spoke_at(0);
    bool receded = recedes(before);
    for (int i = 1; i <= count; ++i) {
      const Vec3 after = spoke_at(i);
      if (!std::exchange(receded, recedes(after)) && receded) {
        const Vec3 spoke = bisect_turn(before, after, recedes);
        const RimApproach at = rim_approach(one, spoke, other);
        // The first fails for parallel tangents, and the second for rims that touch.
        normals.insert(normals.end(), {direction(cross(at.tangent, at.other_tangent)), direction(at.apart)});
        if (norm(cross(at.tangent, at.other_tangent)) < side_by_side) doubtful.push_back(spoke);
      }
      before = after;
    }
  };
  const auto turned = [&](const Vec3& spoke, double tangent) {
    return direction(spoke + tangent * cross(one.axis, spoke));
  };
  const Vec3 first = direction_across(other.centre - one.centre, one.axis, any_across(one.axis));
  Vec3 next = first;
  scan(samples,
       [&](int i) { return i == samples ? first : std::exchange(next, turned(next, std::tan(spacing))); });
  for (const Vec3& spoke : Few<Vec3>(doubtful)) {
    scan(halvings, [&](int i) { return turned(spoke, -std::ldexp(4 * spacing, -i)); });
    scan(halvings, [&](int i) { return turned(spoke, std::ldexp(4 * spacing, i - halvings)); });
  }
  return normals;
}

}  // namespace slipcheck::solver
