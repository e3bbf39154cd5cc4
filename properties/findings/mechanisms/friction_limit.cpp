#include "properties/findings/mechanisms/friction_limit.hpp"

#include <algorithm>
#include <numbers>

#include "properties/findings/mechanisms/tangent_rule.hpp"

namespace slipcheck::findings {
namespace {

using Outline = FrictionLimit::Outline;

// Half the side of the square that is turned by `turn` and passes through `point`.
double half_side(const Vec3& point, double turn) {
  const Vec3 along{std::cos(turn), std::sin(turn), 0};
  return std::max(std::abs(dot(point, along)), norm(cross(point, along)));
}

// The turn of the smallest square around the points. It has a side through two of them, or they are all
// corners, and then too the line between two neighbours is a side.
double turn_of_tightest_square(const std::vector<Vec3>& points) {
  double best_turn = 0;
  double least = HUGE_VAL;
  for (const Vec3& from : points) {
    for (Vec3 to : points) {
      for (int quarter = 0; quarter < 4; ++quarter, to = {-to.y, to.x, 0}) {
        const double turn =
            std::fmod(std::atan2(to.y - from.y, to.x - from.x) + 2 * std::numbers::pi, std::numbers::pi / 2);
        double widest = 0;
        for (const Vec3& point : points) widest = std::max(widest, half_side(point, turn));
        if (widest < least) best_turn = turn;
        least = std::min(least, widest);
      }
    }
  }
  return best_turn;
}

bool lie_on(const FrictionLimit& limit, const std::vector<Vec3>& points) {
  // Chosen: well above the rounding of float32, and far below the 41 % between a circle and a square.
  constexpr double most_spread = 0.02;
  Readings sizes;
  for (const Vec3& point : points) sizes.values.push_back(limit.coefficient_of(point));
  return sizes.spread() < most_spread * sizes.mean();
}

}  // namespace

double FrictionLimit::coefficient_of(const Vec3& friction) const {
  if (outline == Outline::square_outside) return half_side(friction, turn);
  if (outline == Outline::square_inside) return std::numbers::sqrt2 * half_side(friction, turn);
  return norm(friction);
}

FrictionLimit friction_limit(ProbeRig& rig) {
  constexpr int headings = 9;            // so that no two are alike under a square's symmetry
  constexpr double most_turned = 0.087;  // sin 5°; a square turns friction by up to 45°
  std::vector<Vec3> points;
  bool opposes_slip = true;
  for (int i = 0; i < headings; ++i) {
    // At μ = 1 a product or a root of the coefficient changes nothing.
    const Setup setup = sliding(0.12 + 2 * std::numbers::pi * i / headings, 1);
    points.push_back(friction_over_load(rig, rig.scene_of(setup)));
    opposes_slip = opposes_slip && norm(direction(points.back()) + direction(setup.velocity)) < most_turned;
  }
  if (opposes_slip) return {lie_on({Outline::circle}, points) ? Outline::circle : Outline::other};
  FrictionLimit square{Outline::square_outside, turn_of_tightest_square(points)};
  if (!lie_on(square, points)) return {};
  // Half a side is μ for the square outside and μ / √2 for the one inside. This is their geometric mean.
  if (square.coefficient_of(points[0]) < std::sqrt(std::numbers::sqrt2 / 2))
    square.outline = Outline::square_inside;
  return square;
}

Tangents tangents_of(ProbeRig& rig, const FrictionLimit& square) {
  const Scene level = rig.scene_of(sliding(0.12, 1));
  const double size = half_side(friction_over_load(rig, level), square.turn);
  const auto misfit = [&](const Kick& kick, double turn) {
    const Vec3 point = Vec3{kick.velocity.x, kick.velocity.y, 0} / kick.velocity.z;
    return std::abs(half_side(point, turn + square.turn) - size);
  };
  return {fit_tangent_rule(rig, level, misfit), square.turn};
}

Setup sliding(double heading, double friction) {
  // The slip falls by 3.5 μ g h a step, so it lasts. Later steps give a cache or a warm start time to settle.
  constexpr double speed = 3;
  return {.velocity = {speed * std::cos(heading), speed * std::sin(heading), 0},
          .gravity = 9.81,
          .steps = 6,
          .friction = friction};
}

Vec3 friction_over_load(ProbeRig& rig, const Scene& scene) {
  const Vec3 kick = rig.last_loaded_kick(scene).velocity;
  return Vec3{kick.x, kick.y, 0} / kick.z;
}

}  // namespace slipcheck::findings
