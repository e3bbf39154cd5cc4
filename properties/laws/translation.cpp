// Translation: space has no preferred place. The twin is the scene moved by d, which is `distance` (m) in
// the direction `along`. At every step its states, marked with a prime, must be
//
//   x' = x + d,    v' = v,    ω' = ω.
//
// Larger coordinates are rounded more coarsely, so the allowance uses the reach X of whichever scene is
// further from the origin.
//
// measure/twins.hpp derives the allowance, and says where the comparison ends.

#include "properties/generate/unique_solution_scene.hpp"
#include "properties/measure/allowance.hpp"
#include "properties/measure/twins.hpp"

namespace slipcheck::laws::translation {
namespace {

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Trial> trial = draw_unique_solution_trial(draw, engine);
  if (!trial) return std::nullopt;
  const double distance = draw.scale(1, 300, 10) * magnitudes(trial->scene, {}).size;
  const Vec3 way = draw.unit_vector();
  trial->parameters = {{"distance", distance}, {"along_x", way.x}, {"along_y", way.y}, {"along_z", way.z}};
  return trial;
}

Twin twin(const Trial& trial) {
  return transformed_twin(trial.scene,
                          {.offset = trial.parameter("distance", 1) * direction_parameter(trial, "along")});
}

}  // namespace

Law law() {
  return with_twin({.name = "translation",
                    .statement = "moving the whole scene moves the result",
                    .driver = "distance (m)",
                    .generate = generate,
                    .parameters = {"distance", "along_x", "along_y", "along_z"},
                    .symptom = "The result depends on where the scene is"},
                   twin);
}

}  // namespace slipcheck::laws::translation
