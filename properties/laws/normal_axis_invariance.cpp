#include "properties/generate/scenarios.hpp"
#include "properties/measure/impact.hpp"

namespace slipcheck::laws::normal_axis_invariance {
namespace {

constexpr Quantity sideways{"impulse across the normal", "N s"};
constexpr Quantity couple{"angular impulse", "N m s"};
constexpr Quantity delayed_impulse{"impulse when caught at another gap", "N s"};
constexpr Quantity delayed_couple{"angular impulse when caught at another gap", "N m s"};

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Stage> stage =
      draw_stage(draw, engine, {Shape::sphere, Shape::box, Shape::box, Shape::capsule}, Supports::any);
  if (!stage) return std::nullopt;
  World& world = stage->world();
  world.gravity = {};
  world.friction = 0;
  world.restitution = engine.has_feature("restitution") ? draw.uniform(1, 0.05) : 0;
  stand_on_corner(draw, *stage);
  const bool round = stage->body().shape == Shape::sphere;
  const double speed = draw_speed(draw, stage->size(), world.dt) / (round ? 1 : 10);
  const double slant = draw.uniform(0, 2);
  aim(draw, *stage, speed * direction(slant * draw_heading(draw) - unit_z), Impact::steps + 4);
  const double delay = 0.5 + draw.around_zero(0.49);
  Trial trial = finish(draw, engine, std::move(*stage));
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

bool meets_conditions(const Encounter& encounter) {
  const Scene& scene = encounter.scene;
  return encounter.friction == 0 && scene.world.spinning_friction == 0 && scene.world.gravity == Vec3{} &&
         scene.loads.empty() && encounter.body().start.angular_velocity == Vec3{} &&
         encounter.support().start.angular_velocity == Vec3{} && encounter.touches[0].points == 1 &&
         encounter.touches[0].approach() > 0;
}

double couple_allowance(const Encounter& encounter, const Impact& impact, const Judging& judging) {
  const double impulse = norm(impact.total.impulse);
  const double radius = outer_radius(encounter.body());
  double allowance =
      radius * (impact.total.noise + (impact.turning + judging.iteration_tolerance) * impulse) +
      rounding(judging, inertia_ratio(encounter.body()) * encounter.sizes.reach * impulse);
  for (int step = impact.first; step < impact.end(); ++step) {
    allowance +=
        tumbling_slack(encounter.body(), encounter.state(step), encounter.state(step + 1), encounter.dt());
  }
  return allowance;
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<Encounter> encounter = read_encounter(trial.scene, runs[0], judging);
  if (!encounter) return undecided(not_an_encounter);
  if (!meets_conditions(*encounter))
    return undecided("the impact has friction, spin, forces or several points");
  const std::optional<Impact> impact = read_impact(*encounter);
  if (!impact) return undecided("the run holds no whole impact at one point");

  Findings findings(judging, runs[0]);
  const Exchange& total = impact->total;
  const Touch& touch = encounter->touches[impact->first];
  const int step = impact->first + 1;
  const Vec3 arm = touch.point - encounter->state(impact->first).position;
  const double couple_allowed = couple_allowance(*encounter, *impact, judging);
  const double blurred = total.noise + total.blur * total.normal;
  findings.at_most(sideways, step, norm(total.friction), 0, blurred);
  findings.equal(couple, step, total.couple, cross(arm, total.impulse), couple_allowed + norm(arm) * blurred);
  findings.reach_if_sharp("impact", blurred + impact->turning * total.normal, total.normal);
  findings.reach(encounter->is_ball() ? "central" : "off-centre");

  const std::optional<Encounter> twin = read_encounter(trial.scene, runs[1], judging);
  const std::optional<Impact> later = twin ? read_impact(*twin) : std::nullopt;
  const bool bounces =
      encounter->restitution > 0 && touch.approach() > 2 * trial.scene.world.restitution_threshold;
  if (later && bounces) {
    const double share =
        judging.iteration_tolerance + impact->turning + later->turning +
        2 * (total.blur + later->total.blur) +
        rounding(judging, encounter->sizes.reach * (inertia_ratio(encounter->body()) / encounter->sizes.size +
                                                    1 / (encounter->dt() * touch.approach())));
    const double allowed =
        share * total.normal * norm(touch.velocity) / touch.approach() + total.noise + later->total.noise;
    findings.equal(delayed_impulse, step, later->total.impulse, total.impulse, allowed);
    findings.equal(delayed_couple, step, later->total.couple, total.couple,
                   2 * couple_allowed + norm(arm) * allowed);
  }
  return described(findings, *encounter, judging, 1000 * touch.gap);
}

}  // namespace

Law law() {
  return {
      .name = "normal-axis-invariance",
      .statement =
          "a frictionless impact acts along the normal through the contact, at whatever gap it is caught",
      .conditions = "One point, no friction, spin, gravity or loads. Two gaps are compared only if e > 0.",
      .allowance =
          "Converged. A box or capsule also gets a first-order share, 2 h ω r √(m/I) for each step of the "
          "impact, because an engine that substeps turns it meanwhile.",
      .driver = "gap at the impact (mm)",
      .regimes = {"impact"},
      .generate = generate,
      .measure = measure,
      .scenes = scenes,
      .parameters = {"delay"}};
}

}  // namespace slipcheck::laws::normal_axis_invariance
