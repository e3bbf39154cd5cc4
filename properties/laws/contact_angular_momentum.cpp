#include "properties/generate/scenarios.hpp"
#include "properties/measure/causes.hpp"

namespace slipcheck::laws::contact_angular_momentum {
namespace {

constexpr Quantity momentum{"m v R + I ω", "kg m²/s"};

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Stage> stage = draw_stage(draw, engine, {Shape::sphere}, Supports::floors);
  if (!stage) return std::nullopt;
  make_isotropic(stage->body());
  if (draw.chance(0.6)) {
    throw_at_support(draw, engine, *stage);
  } else {
    drop_ball(draw, engine, *stage);
    stage->world().steps /= 2;
  }
  return finish(draw, engine, std::move(*stage));
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<Encounter> encounter = read_encounter(trial.scene, runs[0], judging);
  if (!encounter) return undecided(not_an_encounter);
  const Body& ball = encounter->body();
  if (!encounter->is_ball() || !is_isotropic(ball) || !encounter->on_floor()) {
    return undecided("the scene is not a ball of isotropic inertia on a floor");
  }
  Findings findings(judging, runs[0]);
  const double terms = (ball.mass * ball.radius + ball.inertia.x / ball.radius) * encounter->sizes.speed;
  double hardest = 0;
  double gap_then = 0;
  for (int step = 0; step < encounter->steps(); ++step) {
    const Exchange& exchange = encounter->exchanges[step];
    const Touch& touch = encounter->touches[step];
    const BodyState& state = encounter->state(step);
    const Vec3 before = tangential(spin_momentum(ball, state), touch.normal) +
                        ball.mass * ball.radius * cross(touch.normal, state.velocity);
    const double allowance =
        exact_in_contact(judging, terms + encounter->sizes.reach * norm(exchange.impulse)) +
        ball.radius * exchange.blur * norm(exchange.impulse);
    if (step == 0) findings.plot(momentum, 0, norm(before));
    findings.equal(momentum, step + 1, before + contact_momentum_change(*encounter, step), before, allowance);
    reach_contact_regimes(findings, *encounter, step);
    if (norm(exchange.friction) > hardest) {
      hardest = norm(exchange.friction);
      gap_then = touch.gap;
    }
  }
  Measure result = described(findings, *encounter, judging, gap_then / ball.radius);
  if (wants_diagnosis(result, judging))
    attribute(result, lever_arm_cause(*encounter, result.step - 1, result.step));
  return result;
}

}  // namespace

Law law() {
  return {.name = "contact-angular-momentum",
          .statement = "a ball on a fixed plane keeps m v R + I ω",
          .conditions = "Isotropic inertia. What loads and gravity along the floor add is taken off first.",
          .allowance =
              "Exact, step by step: the rounding of the momentum, and of a lever arm found from positions.",
          .driver = "gap at the largest friction impulse / radius",
          .regimes = {"impact", "slip"},
          .generate = generate,
          .measure = measure};
}

}  // namespace slipcheck::laws::contact_angular_momentum
