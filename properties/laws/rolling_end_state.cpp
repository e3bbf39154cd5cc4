// The end state of a sliding ball. Let v be its velocity along a level floor and relative to it, and
// q = R ω × n, so that its slip is v − q. A friction impulse J_t changes v by J_t / m and q by
// −J_t / (k m), with k = I / (m R²). So v + k q never changes, and once the ball rolls
//
//   v = q = (v₀ + k q₀) / (1 + k).
//
// For a solid ball without spin, that is 5/7 of v₀. Ending the slip takes a friction impulse of
// m |v₀ − q₀| / (1 + 1 / k), so the run must hold a normal impulse of at least that over μ.
//
// The allowance on both v and q, after N steps, is
//
//   round(V, N) + Σ θ |J| / m + (tol + round(X / R)) |v₀ − q₀|.
//
// The sum is what an uncertain normal turns from normal impulse into motion along the floor. The last term
// is the slip that an iterative solver may leave, and the share by which a rounded lever arm changes k.
//
// The symbols are listed in measure/allowance.hpp.

#include "properties/generate/repertoire.hpp"
#include "properties/generate/scenarios.hpp"
#include "properties/measure/body_on_floor.hpp"
#include "properties/measure/transform.hpp"

namespace slipcheck::laws::rolling_end_state {
namespace {

constexpr Quantity speed{"final speed", "m/s"};
constexpr Quantity surface_speed{"final R ω", "m/s"};

// Chosen: an engine whose friction lags the normal impulse by a step does not use all of the cone, and
// needs more normal impulse than theory to end the slip.
constexpr double impulse_margin = 1.4;

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<TwoBodyScene> draft = draw_two_body_scene(draw, engine, {Shape::sphere}, Supports::floors);
  if (!draft) return std::nullopt;
  drop_ball(draw, engine, *draft);
  vary_floor_motion(draw, engine, *draft);
  const double radius = draft->size();
  Trial trial = finish(draw, engine, std::move(*draft));
  // Terrain lies far out, where a point that is kept in world coordinates gives a coarse lever arm.
  if (goes_beyond_basic(trial.scene) && draw.chance(0.5)) {
    const double distance = radius * draw.scale(30, 1000, 100);
    trial.scene = transformed(std::move(trial.scene), {.offset = distance * draw.unit_vector()});
  }
  return trial;
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<ContactHistory> history = read_contact_history(trial.scene, runs[0], judging);
  if (!history) return undecided(not_one_body_and_support);
  const Body& ball = history->body();
  const Vec3 normal = rotate(history->support().start.orientation, unit_z);
  const Vec3& gravity = trial.scene.world.gravity;
  if (!history->is_ball() || !is_isotropic(ball) || !history->on_floor() || !trial.scene.loads.empty() ||
      trial.scene.world.rolling_friction > 0 ||
      !is_negligible(norm(tangential(gravity, normal)), norm(gravity))) {
    return undecided(
        "the scene is not a ball of isotropic inertia on a level floor, without loads or rolling friction");
  }
  const auto along = [&](const BodyState& state) {
    return tangential(state.velocity - history->support().start.velocity, normal);
  };
  const auto surface = [&](const BodyState& state) {
    return ball.radius * cross(state.angular_velocity, normal);
  };
  const double slip = norm(along(ball.start) - surface(ball.start));
  double pressed = 0;
  double from_normal_error = 0;
  for (const StepImpulse& impulse : history->impulses) {
    pressed += impulse.normal;
    from_normal_error += impulse.normal_error * norm(impulse.linear) / ball.mass;
  }

  if (history->friction * pressed <= impulse_margin * ball.mass * slip / slip_gain(ball)) {
    return undecided("the run is too short for friction to end the slip");
  }

  const double k = ball.inertia.x / (ball.mass * ball.radius * ball.radius);
  const Vec3 expected = (along(ball.start) + k * surface(ball.start)) / (1 + k);
  const int last = history->steps();
  const double allowance =
      rounding(judging, history->sizes.speed, last) + from_normal_error +
      (judging.iteration_tolerance + rounding(judging, history->sizes.reach / ball.radius)) * slip;
  Comparisons comparisons(judging, runs[0]);
  for (int step = 0; step < last; ++step) {
    comparisons.plot(speed, step, along(history->state(step)));
    comparisons.plot(surface_speed, step, surface(history->state(step)));
    reach_contact_regimes(comparisons, *history, step);
  }
  // Backspin can bring the ball to rest.
  const double effect = effect_within(norm(expected), speed_in_play(history->sizes));
  comparisons.equal(speed, last, along(history->state(last)), expected, allowance, effect);
  comparisons.equal(surface_speed, last, surface(history->state(last)), expected, allowance, effect);
  comparisons.reach_if_sharp("rolling", allowance, norm(expected - along(ball.start)));
  const int first = std::min(history->first_push(), last);
  return comparisons.result(history->contacts[first].gap / ball.radius);
}

}  // namespace

Law law() {
  return {.name = "rolling-end-state",
          .statement = "a ball on a level floor ends rolling at (v0 + k R ω0) / (1 + k), with k = I / (m R²)",
          .conditions =
              "Isotropic inertia, no loads or rolling friction, and 1.4 times the normal impulse that ending "
              "the slip needs.",
          .allowance = "Converged: rounding over the run, plus iteration tolerance × the slip at the start.",
          .driver = "gap at the first impact / radius",
          .regimes = {"rolling", "impact"},
          .generate = generate,
          .measure = measure,
          .symptom = "A sliding ball ends with the wrong speed or spin"};
}

}  // namespace slipcheck::laws::rolling_end_state
