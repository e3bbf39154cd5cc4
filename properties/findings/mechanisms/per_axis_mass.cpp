// Each tangent row is divided by its own mobility K_i before the pair is scaled to the cone. Sliding friction
// then points along −Σ t_i (u · t_i) / K_i, which is opposite to the slip u only where the two K_i are equal.
// On a ball they differ if its moments of inertia do.

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/friction_limit.hpp"
#include "properties/measure/mechanics.hpp"

namespace slipcheck::findings {
namespace {

struct Skid {
  Body ball;  // with its state after the step
  Vec3 friction;
};

Skid skid_of(ProbeRig& rig, double heading, double turn_of_ball) {
  Scene scene = rig.ball_scene_of(sliding(heading, 0.5));
  Body& ball = scene.bodies[1];
  ball.inertia = ball.mass * ball.radius * ball.radius * Vec3{0.25, 0.65, 0.5};
  ball.start.orientation = rotation(turn_of_ball * unit_z);
  const Kick kick = rig.last_loaded_kick(scene);
  ball.start = kick.after;
  return {ball, direction(tangential(kick.velocity, unit_z))};
}

Vec3 lowest_point(const Body& ball) { return ball.start.position - ball.radius * unit_z; }

Vec3 slip_of(const Body& ball) { return tangential(point_velocity(ball.start, lowest_point(ball)), unit_z); }

// For tangents that are turned by `turn` from x and y.
Vec3 per_axis_friction(const Body& ball, double turn) {
  const Vec3 first{std::cos(turn), std::sin(turn), 0};
  Vec3 friction;
  for (const Vec3& tangent : {first, cross(unit_z, first)}) {
    const double mobility = dot(tangent, point_response(ball, ball.start, lowest_point(ball), tangent));
    friction -= dot(slip_of(ball), tangent) / mobility * tangent;
  }
  return direction(friction);
}

}  // namespace

std::optional<Detected> probe_per_axis_mass(ProbeRig& rig) {
  // Chosen: the formula must leave under a sixth of the turn unexplained, and it gives some 19°.
  constexpr double least_turn = 0.05;
  constexpr double most_unexplained = 1.0 / 6;
  constexpr double degree = std::numbers::pi / 180;
  std::vector<Skid> skids;
  double turned = 0;
  for (int i = 0; i < 6; ++i) {
    const Skid& skid = skids.emplace_back(skid_of(rig, 0.5 + 0.9 * i, 0.4 * (i % 3)));
    turned = std::max(turned, norm(skid.friction + direction(slip_of(skid.ball))));
  }
  for (int turn = 0; turn < 90 && turned > least_turn; ++turn) {
    const auto fits = [&](const Skid& skid) {
      return norm(skid.friction - per_axis_friction(skid.ball, turn * degree)) < most_unexplained * turned;
    };
    if (!std::all_of(skids.begin(), skids.end(), fits)) continue;
    return Detected{"Sliding friction turns away from the slip",
                    "each tangent is solved with its own mass, and the pair is then scaled to the cone",
                    [](Imitation& imitation) { imitation.has_per_axis_mass = true; }};
  }
  return std::nullopt;
}

}  // namespace slipcheck::findings
