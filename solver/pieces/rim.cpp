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

// The distance from a point that goes round one rim to the other has at most four minima. They are where its
// slope turns positive, and samples bracket them. A point is given by its spoke, the unit vector from the
// rim's centre.
class RimMinima {
 public:
  RimMinima(const Rim& rim, const Rim& other) : rim_(rim), other_(other) {}

  Few<Vec3> normals() {
    std::array<Sample, samples> round{
        sample(direction_across(other_.centre - rim_.centre, rim_.axis, any_across(rim_.axis)))};
    for (int i = 1; i < samples; ++i) round[i] = beside(round[i - 1], std::tan(spacing));
    for (int i = 0; i < samples; ++i) {
      const Sample& next = round[(i + 1) % samples];
      if (const std::optional<Sample> minimum = minimum_between(round[i], next)) search_beside(*minimum);
      search_dip(round[(i + samples - 1) % samples], round[i], next);
    }
    return normals_;
  }

 private:
  static constexpr int samples = 24;
  static constexpr double spacing = 2 * std::numbers::pi / samples;
  static constexpr int halvings = 20;

  struct Sample {
    Vec3 spoke;
    Vec3 apart;   // from the other rim
    Vec3 square;  // the cross product of the two tangents
    double slope = 0;
  };

  Sample sample(const Vec3& spoke) const {
    const Vec3 point = rim_.centre - other_.centre + rim_.radius * spoke;
    const Vec3 other_spoke = direction(across(point, other_.axis));
    const Vec3 apart = point - other_.radius * other_spoke;
    const Vec3 tangent = cross(rim_.axis, spoke);
    return {spoke, apart, cross(tangent, cross(other_.axis, other_spoke)), dot(apart, tangent)};
  }

  // Further round by the angle with this tangent.
  Sample beside(const Sample& from, double tangent) const {
    return sample(direction(from.spoke + tangent * cross(rim_.axis, from.spoke)));
  }

  std::optional<Sample> minimum_between(const Sample& before, const Sample& after) {
    if (!(before.slope < 0 && after.slope >= 0)) return std::nullopt;
    const Sample found = sample(
        bisect_turn(before.spoke, after.spoke, [&](const Vec3& spoke) { return sample(spoke).slope >= 0; }));
    // The first fails for parallel tangents, and the second for rims that touch.
    normals_.insert(normals_.end(), {direction(found.square), direction(found.apart)});
    return found;
  }

  // Where the rims run side by side, another minimum can be arbitrarily near. So the samples close in on this
  // one.
  void search_beside(const Sample& minimum) {
    constexpr double side_by_side = 0.7;  // the sine of the angle between the tangents
    if (norm(minimum.square) > side_by_side) return;
    for (const double way : {-1, 1}) {
      const auto at = [&](int i) { return beside(minimum, way * 8 * spacing * std::exp2(-0.5 * i)); };
      std::array three{at(0), at(0), at(1)};  // from the outside in
      for (int i = 2; i <= 2 * halvings; ++i) {
        three = {three[1], three[2], at(i)};
        const auto& [outer, middle, inner] = three;
        if (way < 0) {
          minimum_between(outer, middle);
          search_dip(outer, middle, inner);
        } else {
          minimum_between(middle, outer);
          search_dip(inner, middle, outer);
        }
      }
    }
  }

  // Where the slope comes nearest to zero at three samples, it may cross zero and return between them.
  void search_dip(Sample before, Sample middle, Sample after) {
    const double sign = sign_of(middle.slope);
    const auto is_lower = [&](const Sample& one, const Sample& other) {
      return sign * one.slope < sign * other.slope;
    };
    if (!is_lower(middle, before) || is_lower(after, middle)) return;
    for (int i = 0; i < halvings && sign * middle.slope > 0; ++i) {
      const Sample left = sample(direction(before.spoke + middle.spoke));
      const Sample right = sample(direction(middle.spoke + after.spoke));
      if (is_lower(left, middle)) {
        after = std::exchange(middle, left);
      } else if (is_lower(right, middle)) {
        before = std::exchange(middle, right);
      } else {
        before = left;
        after = right;
      }
    }
    minimum_between(before, middle);
    minimum_between(middle, after);
  }

  const Rim& rim_;
  const Rim& other_;
  Few<Vec3> normals_;
};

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

// Round the smaller rim, the distance changes more gently.
Few<Vec3> normals_between(const Rim& one, const Rim& other) {
  return (one.radius <= other.radius ? RimMinima(one, other) : RimMinima(other, one)).normals();
}

}  // namespace slipcheck::solver
