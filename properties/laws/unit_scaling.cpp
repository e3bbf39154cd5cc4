// Unit scaling: the equations hold in any units. The twin multiplies lengths by A, masses by B and times
// by C, which are the parameters `length`, `mass` and `time`. Every input follows its dimension: gravity
// gets A / C², inertia B A², and the step C. After the same number of steps the twin's states, marked with
// a prime, must be
//
//   x' = A x,    v' = (A / C) v,    ω' = ω / C.
//
// A threshold in fixed units breaks this law. The one that is accepted is a fixed length of overlap.
//
// measure/twins.hpp derives the allowance, and says where the comparison ends.

#include <algorithm>

#include "properties/generate/unique_solution_scene.hpp"
#include "properties/measure/allowance.hpp"
#include "properties/measure/twins.hpp"

namespace slipcheck::laws::unit_scaling {
namespace {

// The twin's size, mass and step stay in the same ranges as the scene's own.
std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Trial> trial = draw_unique_solution_trial(draw, engine);
  if (!trial) return std::nullopt;
  const Scene& scene = trial->scene;
  const int kind = draw.index(4);
  const double other_size = draw_size(draw);
  const double length = kind == 1 ? 1 : std::clamp(other_size / magnitudes(scene, {}).size, 0.02, 50.0);
  const double mass = draw_mass(draw) / std::ranges::max(scene.bodies, {}, &Body::mass).mass;
  const double time =
      std::clamp(draw_step(draw) / scene.world.dt, std::sqrt(length) / 3, std::sqrt(length) * 3);
  trial->parameters = {{"length", length}, {"mass", kind == 0 ? 1 : mass}, {"time", time}};
  return trial;
}

Twin twin(const Trial& trial) {
  const auto factor = [&](const char* name) {
    return trial.parameter(name, 1) > 0 ? trial.parameter(name, 1) : 1;
  };
  return transformed_twin(trial.scene,
                          {.mass = factor("mass"), .length = factor("length"), .time = factor("time")});
}

}  // namespace

Law law() {
  return with_twin(
      {.name = "unit-scaling",
       .statement = "the units of mass, length and time do not matter",
       .conditions = "An engine may leave a fixed length of overlap, so the comparison ends once an "
                     "impact leaves one. ",
       .driver = "factor on lengths",
       .generate = generate,
       .parameters = {"length", "mass", "time"},
       .symptom = "The result depends on the scale of the scene"},
      twin);
}

}  // namespace slipcheck::laws::unit_scaling
