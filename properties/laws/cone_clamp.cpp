// The friction cone: in every step,
//
//   |J_t| ≤ μ J_n,    and for a ball    |K · n| ≤ μ_s J_n,
//
// where K is the contact's angular impulse about the centre. The cone is convex, so the first also holds
// for the sum over the points of a face.
//
// Friction's allowance is (1 + μ) σ: one σ for |J_t|, and μ σ for the limit. That of twist is
//
//   (R + μ_s) σ + exact(κ (|I| V / R + X |J|)) + tumbling_slack.
//
// R σ is the moment of an uncertain impulse, and μ_s σ the uncertainty of the limit. |I| V / R bounds the
// ball's angular momentum, X |J| is the moment about a rounded lever arm, and κ covers the conversion
// between L and ω.
//
// If the engine reports its impulses, each is held to the same limits with round(limit) as its allowance.
// A patch of radius ρ may twist by (μ_s + μ ρ) J_n.
//
// The symbols are listed in measure/allowance.hpp.

#include "properties/generate/scenarios.hpp"
#include "properties/generate/whole_scene.hpp"
#include "properties/measure/contact_history.hpp"
#include "scene/materials.hpp"

namespace slipcheck::laws::cone_clamp {
namespace {

constexpr Quantity friction{"friction impulse", "N s"};
constexpr Quantity twist{"twist impulse", "N m s"};
constexpr Quantity reported_friction{"reported friction impulse", "N s"};
constexpr Quantity reported_twist{"reported twist impulse", "N m s"};

// N s. Impulses too small to move any body may have underflowed. The size is chosen, far below the weight
// of the lightest body over the shortest step.
constexpr double negligible_impulse = 1e-12;

// Chosen: the effect of a point that barely pushes counts as this share of the momentum in play.
constexpr double least_push_share = 1e-3;

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<TwoBodyScene> draft = draw_two_body_scene(draw, engine, every_solid, Supports::any);
  if (!draft) return std::nullopt;
  if (draw.chance(0.3) && draft->body().shape != Shape::capsule && draft->support().shape == Shape::plane) {
    draft->world().steps = 15;
    slide(draw, *draft, draw.uniform(10, 30));
    const double spin = draw.uniform(0, 0.1) / draft->world().dt;
    if (draw.chance(0.3)) draft->start().angular_velocity.z = spin;
  } else {
    throw_at_support(draw, engine, *draft);
  }
  return finish(draw, engine, std::move(*draft));
}

std::optional<Trial> explore(Draw& draw, const EngineInfo& engine) {
  if (!engine.has_feature("contacts")) return generate(draw, engine);
  return as_trial(draw_any_scene(draw, engine, Surroundings::any));
}

void judge_states(const ContactHistory& history, const Judging& judging, Comparisons& comparisons) {
  const Body& body = history.body();
  const double spinning_friction = history.scene.world.spinning_friction;
  for (int step = 0; step < history.steps(); ++step) {
    const StepImpulse& impulse = history.impulses[step];
    const double pressed = std::max(impulse.normal, 0.0);
    comparisons.at_most(friction, step + 1, norm(impulse.friction), history.friction * pressed,
                        (1 + history.friction) * impulse.uncertainty, history.friction_effect(step));
    reach_contact_regimes(comparisons, history, step);
    if (!history.is_ball()) continue;
    const double terms =
        norm(body.inertia) * history.sizes.speed / body.radius + history.sizes.reach * norm(impulse.linear);
    comparisons.at_most(twist, step + 1, std::abs(dot(impulse.angular, history.contacts[step].normal)),
                        spinning_friction * pressed,
                        (body.radius + spinning_friction) * impulse.uncertainty +
                            exact_in_contact(judging, inertia_ratio(body) * terms) +
                            tumbling_slack(body, history.state(step), history.state(step + 1), history.dt()),
                        effect_within(spinning_friction, body.radius) * history.push_effect(step));
  }
}

void judge_reports(const Scene& scene, const Trajectory& run, const Judging& judging,
                   Comparisons& comparisons) {
  const Magnitudes sizes = magnitudes(scene, run);
  const double least_push = least_push_share * momentum_in_play(scene, sizes);
  for (int step = 0; step < static_cast<int>(run.contacts.size()); ++step) {
    for (const ContactImpulse& contact : run.contacts[step]) {
      const double mu = friction_between(scene, contact.a, contact.b);
      const double limit = mu * contact.normal_impulse;
      const double twist_arm = scene.world.spinning_friction + mu * contact.patch_radius;
      const double twist_limit = twist_arm * contact.normal_impulse;
      const double push = std::max(contact.normal_impulse, least_push);
      const std::size_t pair = contact.a * scene.bodies.size() + contact.b;

      const double least = rounding(judging, negligible_impulse);
      comparisons.at_most(reported_friction.of(pair), step + 1, norm(contact.friction_impulse), limit,
                          rounding(judging, std::abs(limit)) + least, effect_within(mu, 1) * push);
      comparisons.at_most(reported_twist.of(pair), step + 1, std::abs(contact.twist_impulse), twist_limit,
                          rounding(judging, std::abs(twist_limit)) + least,
                          effect_within(twist_arm, sizes.size) * push);
    }
  }
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  Comparisons comparisons(judging, runs[0]);
  const std::optional<ContactHistory> history = read_contact_history(trial.scene, runs[0], judging);
  if (!history) {
    if (runs[0].contacts.empty()) return undecided(not_one_body_and_support);
    judge_reports(trial.scene, runs[0], judging, comparisons);
    return comparisons.result(most_friction(trial.scene), "no contact was reported");
  }
  // What the states show comes first: it needs no trust in the engine's own reports.
  judge_states(*history, judging, comparisons);
  if (comparisons.result(0).ratio() <= 1) judge_reports(trial.scene, runs[0], judging, comparisons);
  return result_with_contact(comparisons, *history, judging, history->friction);
}

}  // namespace

Law law() {
  return {
      .name = "cone-clamp",
      .statement =
          "the friction impulse is at most μ times the normal impulse, and twist keeps to its own limit",
      .conditions =
          "One body against one support, from its change of momentum; twist only for a ball. Any scene, per "
          "point or patch, if the engine reports impulses.",
      .allowance =
          "Exact, step by step: the rounding of the momentum, plus the impulse times the uncertainty of the "
          "normal.",
      .driver = "friction coefficient",
      .regimes = {"impact", "slip"},
      .generate = generate,
      .measure = measure,
      .explore = explore,
      .wants_contacts = true,
      .symptom = "Friction is stronger than its coefficient allows"};
}

}  // namespace slipcheck::laws::cone_clamp
