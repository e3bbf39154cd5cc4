#include "properties/generate/scenarios.hpp"
#include "properties/measure/causes.hpp"
#include "properties/measure/footing.hpp"

namespace slipcheck::laws::rolling_end_state {
namespace {

constexpr Quantity speed{"final speed", "m/s"};
constexpr Quantity surface_speed{"final R ω", "m/s"};

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Stage> stage = draw_stage(draw, engine, {Shape::sphere}, Supports::floors);
  if (!stage) return std::nullopt;
  drop_ball(draw, engine, *stage);
  vary_floor_motion(draw, engine, *stage);
  return finish(draw, engine, std::move(*stage));
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<Encounter> encounter = read_encounter(trial.scene, runs[0], judging);
  if (!encounter) return undecided(not_an_encounter);
  const Body& ball = encounter->body();
  const Vec3 normal = rotate(encounter->support().start.orientation, unit_z);
  const Vec3& gravity = trial.scene.world.gravity;
  if (!encounter->is_ball() || !is_isotropic(ball) || !encounter->on_floor() || !trial.scene.loads.empty() ||
      !is_negligible(norm(tangential(gravity, normal)), norm(gravity))) {
    return undecided("the scene is not a ball of isotropic inertia on a level floor, without loads");
  }
  const auto along = [&](const BodyState& state) {
    return tangential(state.velocity - encounter->support().start.velocity, normal);
  };
  const auto surface = [&](const BodyState& state) {
    return ball.radius * cross(state.angular_velocity, normal);
  };
  const double slip = norm(along(ball.start) - surface(ball.start));
  double pressed = 0;
  double blurred = 0;
  for (const Exchange& exchange : encounter->exchanges) {
    pressed += exchange.normal;
    blurred += exchange.blur * norm(exchange.impulse) / ball.mass;
  }
  // The margin is for engines whose friction lags the normal impulse by a step.
  if (encounter->friction * pressed <= 1.4 * ball.mass * slip / slip_gain(ball)) {
    return undecided("the run is too short for friction to end the slip");
  }

  const double k = ball.inertia.x / (ball.mass * ball.radius * ball.radius);
  const Vec3 expected = (along(ball.start) + k * surface(ball.start)) / (1 + k);
  const int last = encounter->steps();
  const double allowance =
      rounding(judging, encounter->sizes.speed, last) + blurred +
      (judging.iteration_tolerance + rounding(judging, encounter->sizes.reach / ball.radius)) * slip;
  Findings findings(judging, runs[0]);
  for (int step = 0; step < last; ++step) {
    findings.plot(speed, step, norm(along(encounter->state(step))));
    findings.plot(surface_speed, step, norm(surface(encounter->state(step))));
    reach_contact_regimes(findings, *encounter, step);
  }
  findings.equal(speed, last, along(encounter->state(last)), expected, allowance);
  findings.equal(surface_speed, last, surface(encounter->state(last)), expected, allowance);
  findings.reach_if_sharp("rolling", allowance, norm(expected - along(ball.start)));
  const int first = std::min(encounter->first_push(), last);
  Measure result = findings.result(encounter->touches[first].gap / ball.radius);
  const bool rolls = norm(along(encounter->state(last)) - surface(encounter->state(last))) < result.error / 2;
  if (wants_diagnosis(result, judging) && rolls) attribute(result, lever_arm_cause(*encounter, 0, last));
  return result;
}

}  // namespace

Law law() {
  return {.name = "rolling-end-state",
          .statement = "a ball on a level floor ends rolling at (v0 + k R ω0) / (1 + k), with k = I / (m R²)",
          .conditions =
              "Isotropic inertia, no loads, and 1.4 times the normal impulse that ending the slip needs.",
          .allowance = "Converged: rounding over the run, plus iteration tolerance × the slip at the start.",
          .driver = "gap at the first impact / radius",
          .regimes = {"rolling", "impact"},
          .generate = generate,
          .measure = measure};
}

}  // namespace slipcheck::laws::rolling_end_state
