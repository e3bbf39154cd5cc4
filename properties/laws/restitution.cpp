#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/causes.hpp"
#include "properties/measure/footing.hpp"
#include "properties/measure/impact.hpp"

namespace slipcheck::laws::restitution {
namespace {

constexpr Quantity rebound{"rebound speed", "m/s"};
constexpr Quantity flat_spin{"corner speed from spin after a flat impact", "m/s"};

// Where a step or a substep ends just as a face arrives, rounding decides which corners touch.
bool ends_a_substep(double phase, double width) {
  constexpr int most_substeps = 8;
  for (int substeps = 1; substeps <= most_substeps; ++substeps) {
    if (std::abs(std::remainder(phase * substeps, 1)) < width * substeps) return true;
  }
  return false;
}

void drop_flat(Draw& draw, Stage& stage) {
  World& world = stage.world();
  world.gravity = {};
  const double travel = draw.uniform(0.1, 0.3) * stage.size();
  const double clear_of_substeps = draw.one_of({0.45, 0.03, 0.52, 0.91});
  const double phase = clear_of_substeps + draw.uniform(0, 0.03);
  set_gap(stage, (1 + phase) * travel);
  stage.start().velocity.z = -travel / world.dt;
  world.steps = 3 + Impact::steps;
}

void strike_once(Draw& draw, const EngineInfo& engine, Stage& stage) {
  World& world = stage.world();
  const bool round = stage.body().shape == Shape::sphere;
  const bool has_free_box = stage.support().shape == Shape::box && is_dynamic(stage.support());
  const double speed = draw_speed(draw, stage.size(), world.dt) / (round && !has_free_box ? 1 : 10);
  // Gravity widens the range of sound rebounds by a step's worth, so it is weak beside the approach.
  const double weakness = std::min(1.0, draw.scale(0.001, 0.1, 0.01) * speed / (stage.pressing() * world.dt));
  world.gravity = draw.chance(0.4) ? weakness * world.gravity : Vec3{};
  stand_on_corner(draw, stage);
  const double slant = std::max(0.0, draw.uniform(-1, 2));
  const Vec3 velocity = speed * direction(slant * draw_heading(draw) - unit_z);
  const Vec3 spin = speed / stage.size() * draw.unit_vector();
  if (draw.chance(0.5) && round) stage.start().angular_velocity = spin;
  const double near = 1 + draw.scale(0.01, 1, 0.5);
  const double threshold = -velocity.z * draw.one_of({0.0, 0.0, 0.0, 1 / near, near});
  if (world.gravity == Vec3{} && stage.support().shape == Shape::plane)
    world.restitution_threshold = threshold;
  aim(draw, stage, velocity, Impact::steps + 2);
  if (world.gravity != Vec3{}) vary_weight(draw, engine, stage);
}

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Stage> stage =
      draw_stage(draw, engine, {Shape::sphere, Shape::sphere, Shape::box, Shape::capsule}, Supports::any);
  if (!stage || !engine.has_feature("restitution")) return std::nullopt;
  stage->world().restitution = draw_restitution(draw, engine);
  if (draw.chance(0.5) && stage->body().shape == Shape::box) {
    drop_flat(draw, *stage);
  } else {
    strike_once(draw, engine, *stage);
  }
  vary_floor_motion(draw, engine, *stage);
  return finish(draw, engine, std::move(*stage));
}

bool is_clean_flat_drop(const Encounter& encounter, const Judging& judging) {
  const Touch& touch = encounter.touches[0];
  const double travel = touch.approach() * encounter.dt();
  const Vec3 up = rotate(inverse(encounter.body().start.orientation),
                         rotate(encounter.support().start.orientation, unit_z));
  return touch.points == 4 && is_negligible(std::abs(up.x) + std::abs(up.y) + std::abs(up.z) - 1, 1) &&
         encounter.pull(0) == Vec3{} && encounter.body().start.angular_velocity == Vec3{} &&
         norm(touch.slip()) <= rounding(judging, encounter.sizes.speed) && touch.gap > 0 &&
         !ends_a_substep(touch.gap / travel, rounding(judging, encounter.sizes.reach) / travel);
}

// The speed at which the two points that met move apart, with the lever arms that they had then.
double separation_speed(const Encounter& encounter, int met, int frame) {
  const Touch& touch = encounter.touches[met];
  const auto speed_of = [&](const BodyState& then, const BodyState& now) {
    return now.velocity + cross(now.angular_velocity, touch.point - then.position);
  };
  return dot(touch.normal, speed_of(encounter.state(met), encounter.state(frame)) -
                               speed_of(encounter.support_state(met), encounter.support_state(frame)));
}

// The speed that an error in the normal mixes into the rebound. Two balls' spins have no part in it.
double speed_across_normal(const Encounter& encounter, const Impact& impact) {
  if (encounter.support().shape != Shape::sphere) return encounter.sizes.speed;
  double fastest = 0;
  for (int frame = impact.first; frame <= impact.end(); ++frame) {
    const Vec3 velocity = encounter.state(frame).velocity - encounter.support_state(frame).velocity;
    fastest = std::max(fastest, norm(tangential(velocity, encounter.touches[impact.first].normal)));
  }
  return 2 * fastest + impact.total.blur * encounter.sizes.speed;
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<Encounter> encounter = read_encounter(trial.scene, runs[0], judging);
  if (!encounter) return undecided(not_an_encounter);
  const std::optional<Impact> impact = read_impact(*encounter);
  if (!impact || !has_steady_forces(trial.scene))
    return undecided("the run holds no whole impact under steady forces");
  const Touch& touch = encounter->touches[impact->first];
  const bool flat = touch.points > 1;
  if (flat && !is_clean_flat_drop(*encounter, judging))
    return undecided("several points meet, and not in a clean flat drop");

  const double approach = touch.approach();
  const double kick = -encounter->dt() * dot(encounter->pull(0), touch.normal);
  const double speed = encounter->sizes.speed;
  // One central point needs no iteration to stop it, so there the tolerance is on the rebound alone.
  const double iterated = encounter->is_ball() && encounter->support().shape != Shape::box
                              ? encounter->restitution * approach
                              : approach;
  const double blurred = impact->total.blur * speed_across_normal(*encounter, *impact);
  const double allowance =
      judging.iteration_tolerance * iterated + blurred + impact->turning * speed +
      exact_in_contact(judging, speed) +
      rounding(judging,
               encounter->sizes.reach *
                   (1 / encounter->dt() + inertia_ratio(encounter->body()) * speed / encounter->sizes.size),
               0);
  const double threshold = trial.scene.world.restitution_threshold;
  if (approach <= 0 || kick < -allowance || touch.gap < -2 * encounter->dt() * speed ||
      (threshold > 0 && std::abs(approach - threshold) <= kick + blurred + rounding(judging, speed))) {
    return undecided("the impact is on the bounce threshold, or is no approach");
  }

  Findings findings(judging, runs[0]);
  double fastest = -speed;
  for (int frame = 0; frame <= impact->end(); ++frame) {
    const double separation = separation_speed(*encounter, impact->first, frame);
    if (frame != impact->first + 1) findings.plot(rebound, frame, separation);
    if (frame > impact->first) fastest = std::max(fastest, separation);
  }
  // This step's gravity may count towards the approach, and may act again after the bounce.
  const double e = approach > threshold ? encounter->restitution : 0;
  const double expected = std::max(std::min(fastest, e * (approach + kick)), e * approach - kick);
  findings.equal(rebound, impact->first + 1, fastest, expected, allowance);
  if (flat) {
    const double corner_speed =
        outer_radius(encounter->body()) * norm(encounter->state(impact->end()).angular_velocity);
    findings.at_most(flat_spin, impact->end(), corner_speed, 0, 4 * allowance);
  }
  findings.reach_if_sharp(e > 0 ? "bounce" : "no bounce", allowance + kick, approach);
  findings.reach(flat ? "four points" : "one point");
  Measure result = described(findings, *encounter, judging, encounter->restitution);
  if (wants_diagnosis(result, judging) && result.quantity == rebound.name)
    attribute(result, combine_rule_cause("e", e, fastest / approach));
  return result;
}

}  // namespace

Law law() {
  return {
      .name = "restitution",
      .statement = "the rebound speed is e times the approach speed, and zero below the threshold",
      .conditions =
          "The first impact at one point, or of a face dropped flat. The rebound is the fastest separation "
          "within three steps. It may lie from e u − g h to e (u + g h).",
      .allowance =
          "Converged: iteration tolerance × approach (× rebound for a ball on a plane or ball), plus speed "
          "× the blur of the normal and the first-order share of a body that turns during the impact.",
      .driver = "restitution",
      .regimes = {"bounce", "no bounce"},
      .generate = generate,
      .measure = measure};
}

}  // namespace slipcheck::laws::restitution
