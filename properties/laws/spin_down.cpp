// Spin-down: a body spins in place about the normal. Every loaded point slides at right angles to its arm,
// so the angular impulse K about the centre opposes the spin with
//
//   |K · n| = (μ ρ + μ_s) J_n,
//
// where ρ is the load-weighted mean distance of the points from the axis (m). It is 0 for a ball. A foot
// may stand on its corners or rim, or on uniform pressure, and is held to whichever ρ is nearer. The arm
// b = μ ρ + μ_s is measured as the slope of a line through the running totals of the two sides.
//
// With N the total normal impulse of the k steps in the fit, the allowance on the slope is
//
//   b (tol + (h ω)² / 2 + 4 α²) + (1 + μ) (r θ + round(X)) + 3 round(κ |L|, k) / N.
//
// - A corner's slip turns by h ω within a step, so friction may be off its direction by that angle. The
//   torque then falls by the share 1 − cos(h ω) ≤ (h ω)² / 2.
// - Settling may start a slide, whose speed is α times r ω. See sliding_gain for the 4.
// - The point of contact is uncertain by r θ + round(X), and the impulse that acts there is at most
//   (1 + μ) J_n.
// - The last term is the rounding of the points of the fit. The 3 is slope_error_gain.
//
// The symbols are listed in measure/allowance.hpp.

#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/body_on_floor.hpp"

namespace slipcheck::laws::spin_down {
namespace {

// Not in m, so that no report takes its error for a distance.
constexpr Quantity arm{"braking torque over normal force", "N m/N"};
constexpr int fewest_steps = 4;

// A slide at α r ω turns the slip of a corner at the distance ρ by α r / ρ, and so takes the share
// (α r / ρ)² / 2 off its torque. The factor is chosen: it covers r / ρ up to 2.8, which is a box 2.6 times
// as tall as the diagonal of its face.
constexpr double sliding_gain = 4;

// Chosen limits of the fit. It ends while a quarter of the spin is left, so that no sound engine has
// stopped yet, or once α is no longer small.
constexpr double most_spin_lost = 0.75;
constexpr double largest_deviation = 0.25;

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<TwoBodyScene> draft = draw_two_body_scene(
      draw, engine, {Shape::box, Shape::box, Shape::sphere, Shape::cylinder, Shape::hull, Shape::compound},
      Supports::whole_floors);
  if (!draft) return std::nullopt;
  World& world = draft->world();
  world.friction = draw_friction(draw, 0.02);
  world.spinning_friction = draw_spinning_friction(draw, engine, draft->size());
  world.steps = 16;
  // A short enough step that a spin of 0.2 rad a step outlasts the window.
  world.dt = std::min(world.dt, std::sqrt(draft->size() / (draft->pressing() * (world.friction + 0.5))) / 20);
  vary_weight(draw, engine, *draft);
  spin_in_place(draw, *draft, draw.uniform(25, 60));
  return finish(draw, engine, std::move(*draft));
}

// The mean distance from the centre of a rectangle with half widths a and b.
double uniform_pressure_radius(double a, double b) {
  const double d = std::hypot(a, b);
  return d / 3 + a * a / (6 * b) * std::log((b + d) / a) + b * b / (6 * a) * std::log((a + d) / b);
}

// The same for an even foot. A disc has 2 R / 3. The triangle from the centre to an edge of half length b at
// the distance a has the area a b, and the integral of the distance over it is a (b R + a² asinh(b / a)) / 3.
double uniform_pressure_radius(const Body& body, const BodyOnFloor& setup) {
  if (body.shape == Shape::box) return uniform_pressure_radius(norm(setup.face[0]), norm(setup.face[1]));
  const Foot& foot = setup.foot;
  if (body.shape == Shape::cylinder) return 2 * foot.radius / 3;
  double area = 0, moment = 0;
  for (std::size_t i = 0; i < foot.corners.size(); ++i) {
    const Vec3& next = foot.corners[(i + 1) % foot.corners.size()];
    const double a = norm(foot.corners[i] + next) / 2;
    const double b = norm(foot.corners[i] - next) / 2;
    area += a * b;
    moment += a * (b * foot.radius + a * a * std::asinh(b / a)) / 3;
  }
  return moment / area;
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<ContactHistory> history = read_contact_history(trial.scene, runs[0], judging);
  const std::optional<BodyOnFloor> setup = history ? read_body_on_floor(*history) : std::nullopt;
  if (!setup) return undecided(not_a_body_on_a_floor);
  const Body& body = history->body();
  const double radius = outer_radius(body);
  const double surface_speed = radius * std::abs(setup->spin);
  if (!is_negligible(norm(setup->slip) + norm(setup->velocity) + history->dt() * norm(setup->sideways),
                     surface_speed)) {
    return undecided("the body does not spin in place");
  }
  if (!has_one_braking_arm(*history, *setup))
    return undecided("the foot is uneven, or the floor has several pieces, so the load may lie anywhere");
  const double mu = history->friction;
  const double twist = trial.scene.world.spinning_friction;
  const double on_corners = mu * setup->corner_radius() + twist;
  const double momentum = std::abs(dot(spin_momentum(body, body.start), setup->normal));
  const double weight = body.mass * setup->pressing * history->dt();
  int steps = 0;
  double slip_deviation = 0;  // rad: how far a corner's slip is turned by sliding that settling started
  for (; steps < history->steps() && (steps + 1) * on_corners * weight < most_spin_lost * momentum; ++steps) {
    const double now = norm(slip_below_centre(*history, *setup, steps + 1)) /
                       (surface_speed * (1 - (steps + 1) * on_corners * weight / momentum));
    if (now > largest_deviation) break;
    slip_deviation = std::max(slip_deviation, now);
  }
  if (steps < fewest_steps) return undecided("the spin is too short to fit a rate");
  const Vec3 axis = std::copysign(1.0, setup->spin) * setup->normal;
  const auto opposing = [&](const StepImpulse& impulse) { return -dot(impulse.angular, axis); };
  const ImpulseRate rate = rate_per_normal_impulse(*history, steps, opposing);
  if (rate.normal_total < weight * (steps - 1) / 2) return undecided("the floor does not carry the body");

  double expected = on_corners;
  if (!history->is_ball()) {
    const double on_area = mu * uniform_pressure_radius(body, *setup) + twist;
    if (std::abs(rate.slope - on_area) < std::abs(rate.slope - on_corners)) expected = on_area;
  }
  const double turn = history->dt() * setup->spin;
  const double allowance =
      expected *
          (judging.iteration_tolerance + turn * turn / 2 + sliding_gain * slip_deviation * slip_deviation) +
      (1 + mu) * (radius * history->impulses[0].normal_error + rounding(judging, history->sizes.reach)) +
      slope_error_gain * rounding(judging, inertia_ratio(body) * momentum, steps) / rate.normal_total;
  Comparisons comparisons(judging, runs[0]);
  plot_rate_so_far(comparisons, arm, *history, steps, opposing);
  comparisons.equal(arm, steps, rate.slope, expected, allowance, effect_within(expected, radius));
  comparisons.reach_if_sharp("spinning", allowance, mu * radius);
  comparisons.reach(history->is_ball() ? "one point" : "four points");
  return result_with_contact(comparisons, *history, judging, mu);
}

}  // namespace

Law law() {
  return {
      .name = "spin-down",
      .statement = "a slab's spin decays at the rate for its support, and a ball's only by spinning_friction",
      .conditions =
          "A ball, or a body on an even foot, spins in place. A foot may stand on its corners or rim, or on "
          "uniform pressure. "
          "The rate is a line fit of angular against normal impulse.",
      .allowance =
          "Converged: iteration tolerance × the rate, plus the rounding of the fit, plus second-order "
          "shares for the turn in one step, (h ω)² / 2, and for any sliding.",
      .driver = "friction coefficient",
      .regimes = {"spinning"},
      .generate = generate,
      .measure = measure,
      .symptom = "A body that spins in place slows at the wrong rate"};
}

}  // namespace slipcheck::laws::spin_down
