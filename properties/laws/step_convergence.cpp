// Convergence with the step: a body slides on a level floor, and friction slows its centre at b = μ p
// along the direction d of its slip. It loses the speed c = slip / slip_gain, after which a box rests and
// a ball rolls. With T' = min(T, c / b), its exact path at the time T is
//
//   x(T) − x(0) = v(0) T − b T' (T − T' / 2) d.
//
// The scene runs at its own step, and at a third and a ninth of it. At each step size h, the distance from
// that path may be
//
//   h c + 4 s + (tol + (1 + 1 / μ) θ) c T_end + round(X, steps).
//
// - Either Euler method errs by h |Δv| / 2 in each step, which adds up to h c / 2. Twice that is a chosen
//   margin, for the step in which the slip ends.
// - s is the settling distance at that step size, and falls as h².
// - An error of some share in b changes the path by at most that share of c T_end. A normal that is off by
//   θ turns friction by θ, and tilts p θ of the weight along the floor, which is the share θ / μ of b.
//
// The first two terms vanish with h, so an error that does not shrink with the step fails at the finer
// ones.
//
// The symbols are listed in measure/allowance.hpp, and p, f, s, H, w and t in measure/body_on_floor.hpp.

#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/body_on_floor.hpp"

namespace slipcheck::laws::step_convergence {
namespace {

constexpr Quantity error{"distance from the exact path", "m"};
constexpr std::array refinements{1, 3, 9};

// Chosen: a body may slide unbraked, or rock, for a few steps before the engine holds its whole face. Four
// settling distances are what slide-stays-flat allows for the rocking of a box far from its tipping limit.
constexpr double settling_distances = 4;

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<TwoBodyScene> draft = draw_two_body_scene(
      draw, engine, {Shape::sphere, Shape::box, Shape::cylinder, Shape::hull, Shape::compound},
      Supports::floors);
  if (!draft) return std::nullopt;
  World& world = draft->world();
  world.friction = draw_friction(draw, 0.1);
  world.dt = std::min(step_for(draw, std::max(world.dt, 0.0045), 0),
                      std::sqrt(draft->size() / draft->pressing()) / 4);
  world.steps = 12;
  slide(draw, *draft, draw.uniform(8, 11));
  set_gap(*draft, 0);
  return finish(draw, engine, std::move(*draft));
}

std::vector<Scene> scenes(const Trial& trial, const Judging& /*judging*/) {
  std::vector<Scene> all;
  for (const int factor : refinements) {
    Scene& scene = all.emplace_back(trial.scene);
    scene.world.dt /= factor;
    scene.world.steps *= factor;
    for (Load& load : scene.loads)
      load = {load.body, load.force, load.torque, load.from_step * factor, load.to_step * factor};
  }
  return all;
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<ContactHistory> history = read_contact_history(trial.scene, runs[0], judging);
  const std::optional<BodyOnFloor> setup = history ? read_body_on_floor(*history) : std::nullopt;
  if (!setup) return undecided(not_a_body_on_a_floor);
  if ((setup->spin != 0 && !history->is_ball()) || !is_negligible(norm(setup->sideways), setup->pressing) ||
      history->friction == 0) {
    return undecided("the body does not slide freely to a stop on a level floor");
  }
  const double braking = history->friction * setup->pressing;
  const double lost = norm(setup->slip) / slip_gain(history->body());
  const Vec3 heading = direction(setup->slip);
  const auto exact = [&](double time) {
    const double sliding = std::min(time, lost / braking);
    return time * history->body().start.velocity - braking * sliding * (time - sliding / 2) * heading;
  };
  const double duration = history->steps() * history->dt();
  const double travel = effect_within(norm(exact(duration)), speed_in_play(history->sizes) * duration);
  Comparisons comparisons(judging, runs[0]);
  for (std::size_t level = 0; level < refinements.size(); ++level) {
    const int factor = refinements.at(level);
    const double dt = history->dt() / factor;
    const double braking_error =
        judging.iteration_tolerance + (1 + 1 / history->friction) * history->impulses[0].normal_error;
    const double allowance = dt * lost + settling_distances * setup->settling / (factor * factor) +
                             braking_error * lost * duration +
                             rounding(judging, history->sizes.reach, history->steps() * factor);
    for (int step = 1; step <= history->steps(); ++step) {
      const Vec3 moved =
          runs[level].states[static_cast<std::size_t>(step) * factor][history->body_index].position -
          history->body().start.position;
      comparisons.at_most(error.of(level), step,
                          norm(tangential(moved - exact(step * history->dt()), setup->normal)), 0, allowance,
                          travel);
    }
    comparisons.reach_if_sharp("refined", allowance, lost * lost / (2 * braking));
  }
  return comparisons.result(1000 * history->dt());
}

}  // namespace

Law law() {
  return {.name = "step-convergence",
          .statement = "the error of a slide shrinks as the step does",
          .conditions =
              "A flat body slides to a stop, or a ball until it rolls, at the scene's step, a third and a "
              "ninth of it.",
          .allowance =
              "First order at each step size: h × the speed lost, twice the error of either Euler method, "
              "plus 4 (1 + μ) g h² for settling, iteration tolerance × the distance, and rounding.",
          .driver = "longest step (ms)",
          .regimes = {"refined"},
          .generate = generate,
          .measure = measure,
          .scenes = scenes,
          .symptom = "A slide's path is further off than its time step explains"};
}

}  // namespace slipcheck::laws::step_convergence
