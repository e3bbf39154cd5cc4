#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/footing.hpp"

namespace slipcheck::laws::step_convergence {
namespace {

constexpr Quantity error{"distance from the exact path", "m"};
constexpr std::array refinements{1, 3, 9};

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Stage> stage = draw_stage(draw, engine, {Shape::sphere, Shape::box}, Supports::floors);
  if (!stage) return std::nullopt;
  World& world = stage->world();
  world.friction = draw_friction(draw, 0.1);
  world.dt = std::min(std::max(world.dt, 0.0045), std::sqrt(stage->size() / stage->pressing()) / 4);
  world.steps = 12;
  slide(draw, *stage, draw.uniform(8, 11));
  set_gap(*stage, 0);
  return finish(draw, engine, std::move(*stage));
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
  const std::optional<Encounter> encounter = read_encounter(trial.scene, runs[0], judging);
  const std::optional<Footing> footing = encounter ? read_footing(*encounter) : std::nullopt;
  if (!footing) return undecided(no_footing);
  if ((footing->spin != 0 && !encounter->is_ball()) ||
      !is_negligible(norm(footing->sideways), footing->pressing) || encounter->friction == 0) {
    return undecided("the body does not slide freely to a stop on a level floor");
  }
  const double braking = encounter->friction * footing->pressing;
  const double lost = norm(footing->slip) / slip_gain(encounter->body());
  const Vec3 heading = direction(footing->slip);
  const auto exact = [&](double time) {
    const double sliding = std::min(time, lost / braking);
    return time * encounter->body().start.velocity - braking * sliding * (time - sliding / 2) * heading;
  };
  Findings findings(judging, runs[0]);
  for (std::size_t level = 0; level < refinements.size(); ++level) {
    const int factor = refinements.at(level);
    const double dt = encounter->dt() / factor;
    const double duration = encounter->steps() * encounter->dt();
    const double blur =
        judging.iteration_tolerance + (1 + 1 / encounter->friction) * encounter->exchanges[0].blur;
    const double allowance = dt * lost + 4 * footing->settling / (factor * factor) + blur * lost * duration +
                             rounding(judging, encounter->sizes.reach, encounter->steps() * factor);
    for (int step = 1; step <= encounter->steps(); ++step) {
      const Vec3 moved =
          runs[level].states[static_cast<std::size_t>(step) * factor][encounter->body_index].position -
          encounter->body().start.position;
      findings.at_most(error, step, norm(tangential(moved - exact(step * encounter->dt()), footing->normal)),
                       0, allowance);
    }
    findings.reach_if_sharp("refined", allowance, lost * lost / (2 * braking));
  }
  return findings.result(1000 * encounter->dt());
}

}  // namespace

Law law() {
  return {.name = "step-convergence",
          .statement = "the error of a slide shrinks as the step does",
          .conditions =
              "A flat box slides to a stop, or a ball until it rolls, at the scene's step, a third and a "
              "ninth of it.",
          .allowance =
              "First order at each step size: h × the speed lost, twice the error of either Euler method, "
              "plus 4 (1 + μ) g h² for settling, iteration tolerance × the distance, and rounding.",
          .driver = "longest step (ms)",
          .regimes = {"refined"},
          .generate = generate,
          .measure = measure,
          .scenes = scenes};
}

}  // namespace slipcheck::laws::step_convergence
