#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/encounter.hpp"

namespace slipcheck::laws::no_adhesion {
namespace {

constexpr Quantity normal_impulse{"normal impulse", "N s"};
constexpr Quantity across_gap{"impulse across a gap that stays open", "N s"};
constexpr Quantity reported{"reported normal impulse", "N s"};

// The body rests or hovers, and leaves by its own speed or because a force pulls it off.
void pull_away(Draw& draw, const EngineInfo& engine, Stage& stage) {
  World& world = stage.world();
  world.steps = 12;
  world.restitution = draw_restitution(draw, engine);
  const double speed = draw_speed(draw, stage.size(), world.dt);
  const double hover = draw.uniform(0, 1) * std::min(world.speculative_distance, stage.size());
  set_gap(stage, draw.one_of({0.0, hover, -stage.size() / 2000}));
  const double sideways = draw.uniform(0, 1);
  stage.start().velocity = sideways * speed / 10 * draw_heading(draw);
  const Vec3 lift = -draw.uniform(2, 5) * world.gravity;
  const int kind = draw.index(3);
  if (kind == 0) {
    stage.start().velocity.z = speed;
  } else if (kind == 1 && engine.has_feature("loads")) {
    stage.scene.loads.push_back(
        {.body = 1, .force = stage.body().mass * lift, .from_step = 5, .to_step = world.steps});
  } else {
    world.gravity += lift;
  }
}

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Stage> stage =
      draw_stage(draw, engine, {Shape::sphere, Shape::box, Shape::capsule}, Supports::any);
  if (!stage) return std::nullopt;
  (draw.chance(0.4) ? pull_away : throw_at_support)(draw, engine, *stage);
  return finish(draw, engine, std::move(*stage));
}

// How much of the gap must remain at the end of a step without an impulse.
double least_remaining_gap(const Encounter& encounter, int step, const Judging& judging) {
  const Touch& touch = encounter.touches[step];
  const BodyState& state = encounter.state(step);
  const BodyState& base = encounter.support_state(step);
  const double dt = encounter.dt();
  // A ball's spin moves no surface towards the other. The factor is for spin that tumbling adds.
  const auto swing = [&](const Body& body, double spin, double arm) {
    return body.shape == Shape::sphere ? 0 : 1.5 * spin * arm;
  };
  const double radius = outer_radius(encounter.body());
  const double closing =
      -dot(state.velocity - base.velocity, touch.normal) +
      std::max(0.0, -dt * dot(encounter.pull(step), touch.normal)) +
      swing(encounter.body(), encounter.spin(step), radius) +
      swing(encounter.support(),
            std::max(norm(base.angular_velocity), norm(encounter.support_state(step + 1).angular_velocity)),
            norm(state.position - base.position) + radius);
  return touch.gap - dt * std::max(closing, 0.0) - rounding(judging, encounter.sizes.reach) -
         encounter.exchanges[step].blur * (radius + 2 * dt * encounter.sizes.speed);
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<Encounter> encounter = read_encounter(trial.scene, runs[0], judging);
  if (!encounter) return undecided(not_an_encounter);
  Findings findings(judging, runs[0]);
  for (int step = 0; step < encounter->steps(); ++step) {
    const Exchange& exchange = encounter->exchanges[step];
    const Touch& touch = encounter->touches[step];
    findings.at_least(normal_impulse, step + 1, exchange.normal, 0, exchange.noise);
    reach_contact_regimes(findings, *encounter, step);
    if (touch.gap <= 0 && touch.approach() < 0) findings.reach("leaving");
    if (least_remaining_gap(*encounter, step, judging) > 0) {
      findings.at_most(across_gap, step + 1, norm(exchange.impulse), 0, exchange.noise);
      if (touch.gap < trial.scene.world.speculative_distance) findings.reach("near miss");
    }
    if (runs[0].contacts.empty()) continue;
    for (const ContactImpulse& contact : runs[0].contacts[step])
      findings.at_least(reported, step + 1, contact.normal_impulse, 0, exchange.noise);
  }
  return described(findings, *encounter, judging, encounter->restitution);
}

}  // namespace

Law law() {
  return {
      .name = "no-adhesion",
      .statement = "a contact never pulls, and gives no impulse across a gap that cannot close in the step",
      .conditions =
          "One body against one support. A gap counts as open if it exceeds h × the closing speed, with "
          "this step's forces and the most that spin can add.",
      .allowance =
          "Exact, step by step: the rounding of the momentum, plus the impulse times the blur of the normal.",
      .driver = "restitution",
      .regimes = {"impact", "leaving", "near miss"},
      .generate = generate,
      .measure = measure,
      .wants_contacts = true};
}

}  // namespace slipcheck::laws::no_adhesion
