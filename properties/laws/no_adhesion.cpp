// No adhesion: a contact only pushes, and only if it closes.
//
//   J_n ≥ 0,    and    J = 0 if the gap stays open throughout the step.
//
// The allowance of both, and of any normal impulse that the engine reports, is σ.
//
// The gap surely stays open if
//
//   δ − h max(u, 0) − round(X) − θ (r + 2 h V) > 0.
//
// u is the fastest that it can close: the approach speed of the centres, plus what this step's forces add,
// plus 1.5 ω × arm for each body that is not a ball. A normal that is off by θ misjudges the height of a
// point by θ times its distance along the surface. That distance is at most r, plus the 2 h V that two
// bodies travel against each other in a step.
//
// The symbols are listed in measure/allowance.hpp.

#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/contact_history.hpp"

namespace slipcheck::laws::no_adhesion {
namespace {

constexpr Quantity normal_impulse{"normal impulse", "N s"};
constexpr Quantity across_gap{"impulse across a gap that stays open", "N s"};
constexpr Quantity reported{"reported normal impulse", "N s"};

// Chosen: a tumbling body's spin is seen only at the ends of a step, and may be higher between them.
constexpr double spin_margin = 1.5;

// The body rests or hovers, and leaves by its own speed or because a force pulls it off.
void pull_away(Draw& draw, const EngineInfo& engine, TwoBodyScene& draft) {
  World& world = draft.world();
  world.steps = 12;
  world.restitution = draw_restitution(draw, engine);
  const double speed = draw_speed(draw, draft.size(), world.dt);
  const double hover = draw.uniform(0, 1) * std::min(world.speculative_distance, draft.size());
  set_gap(draft, draw.one_of({0.0, hover, -draft.size() / 2000}));
  const double sideways = draw.uniform(0, 1);
  draft.start().velocity = sideways * speed / 10 * draw_heading(draw);
  const Vec3 lift = -draw.uniform(2, 5) * world.gravity;
  const int kind = draw.index(3);
  if (kind == 0) {
    draft.start().velocity.z = speed;
  } else if (kind == 1 && engine.has_feature("loads")) {
    draft.scene.loads.push_back(
        {.body = 1, .force = draft.body().mass * lift, .from_step = 5, .to_step = world.steps});
  } else {
    world.gravity += lift;
  }
}

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<TwoBodyScene> draft = draw_two_body_scene(draw, engine, every_solid, Supports::any);
  if (!draft) return std::nullopt;
  (draw.chance(0.4) ? pull_away : throw_at_support)(draw, engine, *draft);
  return finish(draw, engine, std::move(*draft));
}

// How much of the gap must remain at the end of a step without an impulse.
double least_remaining_gap(const ContactHistory& history, int step, const Judging& judging) {
  const ContactState& contact = history.contacts[step];
  const BodyState& state = history.state(step);
  const BodyState& base = history.support_state(step);
  const double dt = history.dt();
  // A ball's spin moves no surface towards the other.
  const auto swing = [&](const Body& body, double spin, double arm) {
    return body.shape == Shape::sphere ? 0 : spin_margin * spin * arm;
  };
  const double radius = outer_radius(history.body());
  const double closing =
      -dot(state.velocity - base.velocity, contact.normal) +
      std::max(0.0, -dt * dot(history.pull(step), contact.normal)) +
      swing(history.body(), history.spin(step), radius) +
      swing(history.support(),
            std::max(norm(base.angular_velocity), norm(history.support_state(step + 1).angular_velocity)),
            norm(state.position - base.position) + radius);
  return contact.gap - dt * std::max(closing, 0.0) - rounding(judging, history.sizes.reach) -
         history.impulses[step].normal_error * (radius + 2 * dt * history.sizes.speed);
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<ContactHistory> history = read_contact_history(trial.scene, runs[0], judging);
  if (!history) return undecided(not_one_body_and_support);
  // The right impulse is none, so the effect is the momentum that a wrong one changes.
  const double momentum = momentum_in_play(trial.scene, history->sizes);
  Comparisons comparisons(judging, runs[0]);
  for (int step = 0; step < history->steps(); ++step) {
    const StepImpulse& impulse = history->impulses[step];
    const ContactState& contact = history->contacts[step];
    comparisons.at_least(normal_impulse, step + 1, impulse.normal, 0, impulse.uncertainty, momentum);
    reach_contact_regimes(comparisons, *history, step);
    if (contact.gap <= 0 && contact.approach() < 0) comparisons.reach("leaving");
    if (least_remaining_gap(*history, step, judging) > 0) {
      comparisons.at_most(across_gap, step + 1, norm(impulse.linear), 0, impulse.uncertainty, momentum);
      if (contact.gap < trial.scene.world.speculative_distance) comparisons.reach("near miss");
    }
    if (runs[0].contacts.empty()) continue;
    for (const ContactImpulse& report : runs[0].contacts[step])
      comparisons.at_least(reported, step + 1, report.normal_impulse, 0, impulse.uncertainty, momentum);
  }
  return result_with_contact(comparisons, *history, judging, history->restitution);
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
          "Exact, step by step: the rounding of the momentum, plus the impulse times the uncertainty of the "
          "normal.",
      .driver = "restitution",
      .regimes = {"impact", "leaving", "near miss"},
      .generate = generate,
      .measure = measure,
      .wants_contacts = true,
      .symptom = "A contact pulls, or acts on a body that it does not touch"};
}

}  // namespace slipcheck::laws::no_adhesion
