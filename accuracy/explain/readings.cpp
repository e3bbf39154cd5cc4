#include "accuracy/explain/readings.hpp"

#include <fmt/format.h>

#include "properties/trial/sanity.hpp"
#include "scene/limits.hpp"
#include "scene/validate.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

Scene refined(Scene scene, int refinement) {
  scene.world.dt /= refinement;
  scene.world.steps *= refinement;
  for (Load& load : scene.loads) {
    load.from_step *= refinement;
    load.to_step *= refinement;
  }
  return scene;
}

}  // namespace

Readings take_readings(Engine& engine, const Scene& scene, const std::vector<Expectation>& measures,
                       int refinement) {
  const Scene fine = refined(scene, refinement);
  try {
    validate(fine);
    require_trajectory_fits(fine);
  } catch (const InputError& error) {
    if (refinement == 1) throw;
    return {.failure = error.what()};
  }
  if (const auto why = why_unsupported(engine.info(), fine)) return {.failure = "the case " + *why};
  const Outcome outcome = engine.run(fine, {});
  if (outcome.status != Outcome::Status::ok) {
    return {.failure = outcome.reason.empty() ? "it gave no reason" : outcome.reason,
            .erred = outcome.status == Outcome::Status::error};
  }
  if (const auto why = why_malformed(fine, outcome.trajectory)) return {.failure = *why};
  if (const auto state = impossible_state(fine, outcome.trajectory)) {
    return {.failure = fmt::format("{} at step {}: {}", state->quantity, state->step, state->contact),
            .violation = true};
  }

  Readings readings;
  for (Expectation measure : measures) {
    measure.step *= refinement;
    readings.values.push_back(observe(measure, outcome.trajectory).value);
  }
  return readings;
}

std::vector<Expectation> final_state_measures(const Scene& scene) {
  using Quantity = Probe::Quantity;
  std::vector<Expectation> measures;
  for (int body = 0; body < std::ssize(scene.bodies); ++body) {
    if (scene.bodies[body].motion != Motion::dynamic) continue;
    for (const Quantity quantity : {Quantity::position, Quantity::velocity, Quantity::angular_velocity}) {
      for (int axis = 0; axis < 3; ++axis) {
        const Probe probe{body, quantity, axis};
        measures.push_back({.measure = scene.bodies[body].name + "." + name_of(probe),
                            .probe = probe,
                            .step = scene.world.steps});
      }
    }
  }
  return measures;
}

}  // namespace slipcheck
