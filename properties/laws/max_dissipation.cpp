#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/causes.hpp"
#include "properties/measure/geometry.hpp"

namespace slipcheck::laws::max_dissipation {
namespace {

constexpr Quantity across{"friction impulse across the slip", "N s"};
constexpr Quantity against{"friction impulse against the slip", "N s"};

// From this μ on, friction at the lowest point can pull it into the floor, and it jams instead of sliding.
double jamming_friction(const Body& body) {
  const Vec3 point = std::ranges::min(low_points(body, body.start, unit_z), {}, &Vec3::z);
  const Vec3 response = point_response(body, body.start, point, unit_z);
  return response.z / norm(tangential(response, unit_z));
}

// A grazing touch: the slip is fast, and one step's impulse changes it little.
std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Stage> stage =
      draw_stage(draw, engine, {Shape::sphere, Shape::box, Shape::capsule}, Supports::any);
  if (!stage) return std::nullopt;
  World& world = stage->world();
  Body& support = stage->support();
  stand_on_corner(draw, *stage);
  world.friction = std::min(draw_friction(draw, 0.05), 0.8 * jamming_friction(stage->body()));
  world.restitution = draw_restitution(draw, engine);
  const bool round = stage->body().shape == Shape::sphere;
  const double slip = std::min(draw.uniform(0.3, 0.1) * stage->size() / world.dt, 100.0) * (round ? 1 : 3);
  const double approach = slip * draw.scale(0.001, 0.02, 0.01) / (1 + world.friction) / (round ? 1 : 3);
  world.gravity = draw.chance(0.5)
                      ? std::min(1.0, approach / (10 * world.dt * stage->pressing())) * world.gravity
                      : Vec3{};
  const Vec3 heading = draw_heading(draw);
  const Vec3 other_heading = draw_heading(draw);
  const bool has_room = support.shape != Shape::sphere && !is_dynamic(support);
  const double part = draw.uniform(0, 0.3);
  const double by_spin = !round ? 0 : has_room ? draw.one_of({0.0, part, 1.0}) : 1;
  stage->start().angular_velocity = by_spin * slip / stage->size() * cross(unit_z, other_heading);
  aim(draw, *stage, (1 - by_spin) * slip * heading - approach * unit_z, 4);
  // A turntable, whose surface moves only through its angular velocity.
  if (draw.chance(0.15) && support.shape == Shape::plane && engine.has_feature("kinematic")) {
    support.motion = Motion::kinematic;
    support.start.position = 30 * stage->size() * heading;
    support.start.angular_velocity.z = slip / (60 * stage->size());
  }
  return finish(draw, engine, std::move(*stage));
}

// How far the slip that a sound engine opposes may be from ours. It may take the slip at any time in the
// step, at any height within the gap, and at any corner that it finds.
double slip_uncertainty(const Encounter& encounter, int step, const Judging& judging) {
  const Touch& touch = encounter.touches[step];
  const auto change_at_point = [&](const BodyState& before, const BodyState& after) {
    return norm(after.velocity - before.velocity) +
           norm(touch.point - before.position) * norm(after.angular_velocity - before.angular_velocity);
  };
  const double support_spin = norm(encounter.support_state(step + 1).angular_velocity);
  const double travel = encounter.dt() * encounter.sizes.speed;
  return change_at_point(encounter.state(step), encounter.state(step + 1)) +
         change_at_point(encounter.support_state(step), encounter.support_state(step + 1)) +
         encounter.dt() * encounter.sizes.acceleration +
         std::abs(touch.gap) * (encounter.spin(step) + support_spin) +
         (encounter.is_ball() ? 0 : 2 * outer_radius(encounter.body()) * encounter.spin(step)) +
         (encounter.support().shape == Shape::sphere ? 0 : travel * support_spin) +
         (encounter.exchanges[step].blur + rounding(judging, encounter.sizes.reach / encounter.sizes.size)) *
             encounter.sizes.speed;
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<Encounter> encounter = read_encounter(trial.scene, runs[0], judging);
  if (!encounter) return undecided(not_an_encounter);
  Findings findings(judging, runs[0]);
  const double mu = encounter->friction;
  for (int step = 0; step < encounter->steps(); ++step) {
    const Exchange& exchange = encounter->exchanges[step];
    const Vec3 slip = encounter->touches[step].slip();
    const double uncertainty = slip_uncertainty(*encounter, step, judging);
    if (exchange.normal <= 0 || uncertainty >= norm(slip) / 2) continue;
    const double angle = std::asin(uncertainty / norm(slip));
    const double limit = mu * exchange.normal;
    const double noise = (1 + mu) * exchange.noise + judging.iteration_tolerance * limit;
    const double opposed = -dot(exchange.friction, direction(slip));
    findings.at_most(across, step + 1, norm(tangential(exchange.friction, direction(slip))), 0,
                     limit * angle + noise);
    findings.at_least(against, step + 1, opposed, limit, limit * (1 - std::cos(angle)) + noise);
    findings.reach_if_sharp(encounter->is_ball() ? "ball" : "off-centre point", limit * angle + noise, limit);
    findings.reach_if_sharp("slip", limit * angle + noise, limit);
  }
  Measure result = described(findings, *encounter, judging, inertia_ratio(encounter->body()),
                             "no contact slid fast enough to show a direction");
  if (wants_diagnosis(result, judging)) {
    attribute(result, square_limit_cause(*encounter, result.step - 1));
    if (result.quantity == across.name) attribute(result, per_axis_mass_cause(*encounter, result.step - 1));
  }
  return result;
}

}  // namespace

Law law() {
  return {
      .name = "max-dissipation",
      .statement = "sliding friction is opposite to the slip and on the cone, also at an off-centre point",
      .conditions = "Steps in which the slip is over twice what the step can change it by.",
      .allowance =
          "First order: μ J_n times the angle through which the slip can turn within the step, or from one "
          "end of the gap to the other, plus iteration tolerance and rounding.",
      .driver = "largest over smallest moment of inertia",
      .regimes = {"slip"},
      .generate = generate,
      .measure = measure};
}

}  // namespace slipcheck::laws::max_dissipation
