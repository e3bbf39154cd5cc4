#include "properties/generate/scenarios.hpp"
#include "properties/generate/whole_scene.hpp"
#include "properties/measure/causes.hpp"

namespace slipcheck::laws::cone_clamp {
namespace {

constexpr Quantity friction{"friction impulse", "N s"};
constexpr Quantity twist{"twist impulse", "N m s"};
constexpr Quantity reported_friction{"reported friction impulse", "N s"};
constexpr Quantity reported_twist{"reported twist impulse", "N m s"};

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Stage> stage =
      draw_stage(draw, engine, {Shape::sphere, Shape::box, Shape::capsule}, Supports::any);
  if (!stage) return std::nullopt;
  if (draw.chance(0.3) && stage->body().shape != Shape::capsule && stage->support().shape == Shape::plane) {
    stage->world().steps = 15;
    slide(draw, *stage, draw.uniform(10, 30));
    const double spin = draw.uniform(0, 0.1) / stage->world().dt;
    if (draw.chance(0.3)) stage->start().angular_velocity.z = spin;
  } else {
    throw_at_support(draw, engine, *stage);
  }
  return finish(draw, engine, std::move(*stage));
}

std::optional<Trial> explore(Draw& draw, const EngineInfo& engine) {
  if (!engine.has_feature("contacts")) return generate(draw, engine);
  return as_trial(draw_any_scene(draw, engine, Surroundings::any));
}

void judge_states(const Encounter& encounter, const Judging& judging, Findings& findings) {
  const Body& body = encounter.body();
  const double spinning_friction = encounter.scene.world.spinning_friction;
  for (int step = 0; step < encounter.steps(); ++step) {
    const Exchange& exchange = encounter.exchanges[step];
    const double pressed = std::max(exchange.normal, 0.0);
    findings.at_most(friction, step + 1, norm(exchange.friction), encounter.friction * pressed,
                     (1 + encounter.friction) * exchange.noise);
    reach_contact_regimes(findings, encounter, step);
    if (!encounter.is_ball()) continue;
    const double terms = norm(body.inertia) * encounter.sizes.speed / body.radius +
                         encounter.sizes.reach * norm(exchange.impulse);
    findings.at_most(
        twist, step + 1, std::abs(dot(exchange.couple, encounter.touches[step].normal)),
        spinning_friction * pressed,
        (body.radius + spinning_friction) * exchange.noise +
            exact_in_contact(judging, inertia_ratio(body) * terms) +
            tumbling_slack(body, encounter.state(step), encounter.state(step + 1), encounter.dt()));
  }
}

void judge_reports(const Scene& scene, const Trajectory& run, const Judging& judging, Findings& findings) {
  for (int step = 0; step < static_cast<int>(run.contacts.size()); ++step) {
    for (const ContactImpulse& contact : run.contacts[step]) {
      const double mu = friction_between(scene, contact.a, contact.b);
      const double limit = mu * contact.normal_impulse;
      const double twist_limit =
          (scene.world.spinning_friction + mu * contact.patch_radius) * contact.normal_impulse;
      // Impulses too small to move either body may have underflowed.
      const double least = rounding(judging, 1e-12);
      findings.at_most(reported_friction, step + 1, norm(contact.friction_impulse), limit,
                       rounding(judging, std::abs(limit)) + least);
      findings.at_most(reported_twist, step + 1, std::abs(contact.twist_impulse), twist_limit,
                       rounding(judging, std::abs(twist_limit)) + least);
    }
  }
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  Findings findings(judging, runs[0]);
  const std::optional<Encounter> encounter = read_encounter(trial.scene, runs[0], judging);
  if (!encounter) {
    if (runs[0].contacts.empty()) return undecided(not_an_encounter);
    judge_reports(trial.scene, runs[0], judging, findings);
    return findings.result(trial.scene.world.friction, "no contact was reported");
  }
  // What the states show comes first: it needs no trust in the engine's own reports.
  judge_states(*encounter, judging, findings);
  if (findings.result(0).ratio() <= 1) judge_reports(trial.scene, runs[0], judging, findings);
  Measure result = described(findings, *encounter, judging, encounter->friction);
  if (wants_diagnosis(result, judging) && result.quantity == friction.name) {
    attribute(result, square_limit_cause(*encounter, result.step - 1));
    attribute(result, combine_rule_cause("μ", encounter->friction,
                                         result.measured / encounter->exchanges[result.step - 1].normal));
  }
  return result;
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
          "Exact, step by step: the rounding of the momentum, plus the impulse times the blur of the normal.",
      .driver = "friction coefficient",
      .regimes = {"impact", "slip"},
      .generate = generate,
      .measure = measure,
      .explore = explore,
      .wants_contacts = true};
}

}  // namespace slipcheck::laws::cone_clamp
