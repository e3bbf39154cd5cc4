// Normal-axis invariance: a frictionless impact acts along the normal through the contact point. With a
// the arm from the centre to that point, and K the angular impulse about the centre, summed over the
// impact:
//
//   J_t = 0,    K = a × J.
//
// Moving the point along n does not change a × n, so neither J nor K may depend on the gap at which the
// impact is caught. A twin that arrives a fraction of a step later must get the same two. That is compared
// only for a bounce, since without one an engine may spread the impulse over two steps.
//
// Allowances, with `turning` from measure/impact.hpp:
//
//   J_t:       A_t = σ + θ J_n
//   K:         A_K + |a| A_t,    A_K = r (σ + (turning + tol) |J|) + round(κ X |J|) + Σ tumbling_slack
//   twin's J:  A_J = share × J_n |v| / u + σ + σ'
//   twin's K:  2 A_K + |a| A_J,    one A_K for each run
//
//   share = tol + turning + turning' + 2 (θ + θ') + round(κ X / ℓ + X / (h u))
//
// A prime marks the twin, v is the point's velocity and u = −v · n its approach speed. J_n is proportional
// to u, so an error that is a share of |v| is larger in J_n by |v| / u. The two rounded terms are a lever
// arm over the size, and a gap over one step's approach. σ holds θ |J| already, so the θ J_n in A_t is a
// chosen margin, for a normal that differs from step to step.
//
// The symbols are listed in measure/allowance.hpp.

#include "properties/generate/scenarios.hpp"
#include "properties/measure/impact.hpp"

namespace slipcheck::laws::normal_axis_invariance {
namespace {

constexpr Quantity sideways{"impulse across the normal", "N s"};
constexpr Quantity couple{"angular impulse", "N m s"};
constexpr Quantity delayed_impulse{"impulse when caught at another gap", "N s"};
constexpr Quantity delayed_couple{"angular impulse when caught at another gap", "N m s"};

// A normal that is off by θ changes J in two ways: it turns J by θ, and it changes the approach speed by
// θ |v|.
constexpr double normal_error_effects = 2;

// Chosen: an approach this far above the restitution threshold bounces in both runs.
constexpr double threshold_margin = 2;

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<TwoBodyScene> draft = draw_two_body_scene(
      draw, engine,
      {Shape::sphere, Shape::box, Shape::box, Shape::capsule, Shape::cylinder, Shape::hull, Shape::compound},
      Supports::any);
  if (!draft) return std::nullopt;
  World& world = draft->world();
  world.gravity = {};
  world.friction = 0;
  world.restitution =
      engine.has_feature("restitution") ? restitution_near(draw, engine, draw.uniform(1, 0.05)) : 0;
  stand_on_corner(draw, *draft);
  const bool round = draft->body().shape == Shape::sphere;
  const double speed = draw_speed(draw, draft->size(), world.dt) / (round ? 1 : 10);
  const double slant = draw.uniform(0, 2);
  aim(draw, *draft, speed * direction(slant * draw_heading(draw) - unit_z), Impact::steps + 4);
  const double delay = 0.5 + draw.around_zero(0.49);
  Trial trial = finish(draw, engine, std::move(*draft));
  trial.parameters["delay"] = delay;
  return trial;
}

// The twin arrives `delay` steps later along the same line, so it is caught at another gap.
std::vector<Scene> scenes(const Trial& trial, const Judging& /*judging*/) {
  Scene later = trial.scene;
  for (Body& body : later.bodies)
    body.start.position -= trial.parameter("delay", 0.5) * later.world.dt * body.start.velocity;
  return {trial.scene, later};
}

bool meets_conditions(const ContactHistory& history) {
  const Scene& scene = history.scene;
  return history.friction == 0 && scene.world.spinning_friction == 0 && scene.world.rolling_friction == 0 &&
         scene.world.gravity == Vec3{} && scene.loads.empty() &&
         history.body().start.angular_velocity == Vec3{} &&
         history.support().start.angular_velocity == Vec3{} && history.contacts[0].points == 1 &&
         history.contacts[0].approach() > 0;
}

double couple_allowance(const ContactHistory& history, const Impact& impact, const Judging& judging) {
  const double impulse = norm(impact.total.linear);
  const double radius = outer_radius(history.body());
  double allowance =
      radius * (impact.total.uncertainty + (impact.turning + judging.iteration_tolerance) * impulse) +
      rounding(judging, inertia_ratio(history.body()) * history.sizes.reach * impulse);
  for (int step = impact.first; step < impact.end(); ++step) {
    allowance += tumbling_slack(history.body(), history.state(step), history.state(step + 1), history.dt());
  }
  return allowance;
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<ContactHistory> history = read_contact_history(trial.scene, runs[0], judging);
  if (!history) return undecided(not_one_body_and_support);
  if (!meets_conditions(*history))
    return undecided("the impact has friction, spin, forces or several points");
  const std::optional<Impact> impact = read_impact(*history);
  if (!impact) return undecided("the run holds no whole impact at one point");

  Comparisons comparisons(judging, runs[0]);
  const StepImpulse& total = impact->total;
  const ContactState& contact = history->contacts[impact->first];
  const int step = impact->first + 1;
  const Vec3 arm = contact.point - history->state(impact->first).position;
  const double couple_allowed = couple_allowance(*history, *impact, judging);
  const double from_normal_error = total.uncertainty + total.normal_error * total.normal;
  const double push = effect_within(total.normal, momentum_in_play(trial.scene, history->sizes));
  // The moment that this impulse would have at the body's rim, since a central impact has none.
  const double moment = outer_radius(history->body()) * push;
  comparisons.at_most(sideways, step, norm(total.friction), 0, from_normal_error, push);
  comparisons.equal(couple, step, total.angular, cross(arm, total.linear),
                    couple_allowed + norm(arm) * from_normal_error, moment);
  comparisons.reach_if_sharp("impact", from_normal_error + impact->turning * total.normal, total.normal);
  comparisons.reach(history->is_ball() ? "central" : "off-centre");

  const std::optional<ContactHistory> twin = read_contact_history(trial.scene, runs[1], judging);
  const std::optional<Impact> later = twin ? read_impact(*twin) : std::nullopt;
  const bool bounces = history->restitution > 0 &&
                       contact.approach() > threshold_margin * trial.scene.world.restitution_threshold;
  if (later && bounces) {
    const double share =
        judging.iteration_tolerance + impact->turning + later->turning +
        normal_error_effects * (total.normal_error + later->total.normal_error) +
        rounding(judging, history->sizes.reach * (inertia_ratio(history->body()) / history->sizes.size +
                                                  1 / (history->dt() * contact.approach())));
    const double allowed = share * total.normal * norm(contact.velocity) / contact.approach() +
                           total.uncertainty + later->total.uncertainty;
    comparisons.equal(delayed_impulse, step, later->total.linear, total.linear, allowed, push);
    comparisons.equal(delayed_couple, step, later->total.angular, total.angular,
                      2 * couple_allowed + norm(arm) * allowed, moment);
  }
  return result_with_contact(comparisons, *history, judging, 1000 * contact.gap);
}

}  // namespace

Law law() {
  return {
      .name = "normal-axis-invariance",
      .statement =
          "a frictionless impact acts along the normal through the contact, at whatever gap it is caught",
      .conditions = "One point, no friction, spin, gravity or loads. Two gaps are compared only if e > 0.",
      .allowance =
          "Converged. Any body but a ball also gets a first-order share, 2 h ω r √(m/I) for each step of the "
          "impact, because an engine that substeps turns it meanwhile.",
      .driver = "gap at the impact (mm)",
      .regimes = {"impact"},
      .generate = generate,
      .measure = measure,
      .scenes = scenes,
      .parameters = {"delay"},
      .symptom = "A frictionless impact gives the wrong push or spin"};
}

}  // namespace slipcheck::laws::normal_axis_invariance
