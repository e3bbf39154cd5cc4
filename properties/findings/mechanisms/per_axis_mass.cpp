// Each tangent row is divided by its own mobility K_i before the pair is scaled to the cone. Sliding friction
// then points along −Σ t_i (u · t_i) / K_i, which is opposite to the slip u only where the two K_i are equal.
// On a ball they differ if its moments of inertia do.

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/friction_limit.hpp"
#include "properties/findings/mechanisms/tangent_rule.hpp"
#include "properties/measure/mechanics.hpp"

namespace slipcheck::findings {
namespace {

struct Skid {
  Body ball;  // with its state after the step
  Vec3 friction;
};

Scene skidding(ProbeRig& rig, double heading, double turn_of_ball) {
  Scene scene = rig.ball_scene_of(sliding(heading, 0.5));
  Body& ball = scene.bodies[1];
  ball.inertia = ball.mass * ball.radius * ball.radius * Vec3{0.25, 0.65, 0.5};
  ball.start.orientation = rotation(turn_of_ball * unit_z);
  return scene;
}

Skid skid_of(const Scene& scene, const Kick& kick) {
  Skid skid{scene.bodies[1], direction(tangential(kick.velocity, unit_z))};
  skid.ball.start = kick.after;
  return skid;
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

double misfit_of(const Skid& skid, double turn) {
  return norm(skid.friction - per_axis_friction(skid.ball, turn));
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
    const Scene scene = skidding(rig, 0.5 + 0.9 * i, 0.4 * (i % 3));
    const Skid& skid = skids.emplace_back(skid_of(scene, rig.last_loaded_kick(scene)));
    turned = std::max(turned, norm(skid.friction + direction(slip_of(skid.ball))));
  }
  if (turned < least_turn) return std::nullopt;
  std::vector<double> misfits(90);
  for (int turn = 0; turn < std::ssize(misfits); ++turn) {
    for (const Skid& skid : skids) misfits[turn] = std::max(misfits[turn], misfit_of(skid, turn * degree));
  }
  const auto best = std::ranges::min_element(misfits);
  if (*best > most_unexplained * turned) return std::nullopt;
  const double level_turn = static_cast<double>(best - misfits.begin()) * degree;
  const Scene level = skidding(rig, 0.5, 0);
  const auto misfit = [&](const Kick& kick, double turn) {
    return misfit_of(skid_of(level, kick), turn + level_turn);
  };
  return Detected{
      "Sliding friction turns away from the slip",
      "each tangent is solved with its own mass, and the pair is then scaled to the cone",
      [tangents = Tangents{fit_tangent_rule(rig, level, misfit), level_turn}](Imitation& imitation) {
        imitation.has_per_axis_mass = true;
        imitation.tangents = tangents;
      },
      [](Imitation& imitation) { imitation.only_sweeps = true; }};
}

}  // namespace slipcheck::findings
