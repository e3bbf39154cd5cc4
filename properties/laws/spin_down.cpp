#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/footing.hpp"

namespace slipcheck::laws::spin_down {
namespace {

constexpr Quantity arm{"braking torque over normal force", "m"};
constexpr int fewest_steps = 4;

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Stage> stage =
      draw_stage(draw, engine, {Shape::box, Shape::box, Shape::sphere}, Supports::floors);
  if (!stage) return std::nullopt;
  World& world = stage->world();
  world.friction = draw_friction(draw, 0.02);
  world.spinning_friction = draw_spinning_friction(draw, engine, stage->size());
  world.steps = 16;
  // A short enough step that a spin of 0.2 rad a step outlasts the window.
  world.dt = std::min(world.dt, std::sqrt(stage->size() / (stage->pressing() * (world.friction + 0.5))) / 20);
  vary_weight(draw, engine, *stage);
  spin_in_place(draw, *stage, draw.uniform(25, 60));
  return finish(draw, engine, std::move(*stage));
}

// The mean distance from the centre of a rectangle with half widths a and b.
double uniform_pressure_radius(double a, double b) {
  const double d = std::hypot(a, b);
  return d / 3 + a * a / (6 * b) * std::log((b + d) / a) + b * b / (6 * a) * std::log((a + d) / b);
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<Encounter> encounter = read_encounter(trial.scene, runs[0], judging);
  const std::optional<Footing> footing = encounter ? read_footing(*encounter) : std::nullopt;
  if (!footing) return undecided(no_footing);
  const Body& body = encounter->body();
  const double radius = outer_radius(body);
  const double surface_speed = radius * std::abs(footing->spin);
  if (!is_negligible(
          norm(footing->slip) + norm(footing->velocity) + encounter->dt() * norm(footing->sideways),
          surface_speed)) {
    return undecided("the body does not spin in place");
  }
  const double mu = encounter->friction;
  const double twist = trial.scene.world.spinning_friction;
  const double on_corners = mu * footing->corner_radius() + twist;
  const double momentum = std::abs(dot(spin_momentum(body, body.start), footing->normal));
  const double weight = body.mass * footing->pressing * encounter->dt();
  int steps = 0;
  double veer = 0;  // rad: how far a corner's slip is turned by sliding that settling started
  for (; steps < encounter->steps() && (steps + 1) * on_corners * weight < 0.75 * momentum; ++steps) {
    const double now = norm(slip_below_centre(*encounter, *footing, steps + 1)) /
                       (surface_speed * (1 - (steps + 1) * on_corners * weight / momentum));
    if (now > 0.25) break;
    veer = std::max(veer, now);
  }
  if (steps < fewest_steps) return undecided("the spin is too short to fit a rate");
  const Vec3 axis = std::copysign(1.0, footing->spin) * footing->normal;
  const ImpulseRate rate = rate_per_normal_impulse(
      *encounter, steps, [&](const Exchange& exchange) { return -dot(exchange.couple, axis); });
  if (rate.normal_total < weight * (steps - 1) / 2) return undecided("the floor does not carry the body");

  double expected = on_corners;
  if (!encounter->is_ball()) {
    const double on_area =
        mu * uniform_pressure_radius(norm(footing->face[0]), norm(footing->face[1])) + twist;
    if (std::abs(rate.slope - on_area) < std::abs(rate.slope - on_corners)) expected = on_area;
  }
  const double turn = encounter->dt() * footing->spin;
  const double allowance =
      expected * (judging.iteration_tolerance + turn * turn / 2 + 4 * veer * veer) +
      (1 + mu) * (radius * encounter->exchanges[0].blur + rounding(judging, encounter->sizes.reach)) +
      3 * rounding(judging, inertia_ratio(body) * momentum, steps) / rate.normal_total;
  Findings findings(judging, runs[0]);
  for (int step = 0; step + 1 < steps; ++step) {
    const Exchange& exchange = encounter->exchanges[step];
    if (exchange.pushes()) findings.plot(arm, step + 1, -dot(exchange.couple, axis) / exchange.normal);
  }
  findings.equal(arm, steps, rate.slope, expected, allowance);
  findings.reach_if_sharp("spinning", allowance, mu * radius);
  findings.reach(encounter->is_ball() ? "one point" : "four points");
  return described(findings, *encounter, judging, mu);
}

}  // namespace

Law law() {
  return {
      .name = "spin-down",
      .statement = "a slab's spin decays at the rate for its support, and a ball's only by spinning_friction",
      .conditions =
          "A flat box or a ball spins in place. A box may stand on its four corners or on uniform pressure. "
          "The rate is a line fit of angular against normal impulse.",
      .allowance =
          "Converged: iteration tolerance × the rate, plus the rounding of the fit, plus second-order "
          "shares for the turn in one step, (h ω)² / 2, and for any sliding.",
      .driver = "friction coefficient",
      .regimes = {"spinning"},
      .generate = generate,
      .measure = measure};
}

}  // namespace slipcheck::laws::spin_down
