// Isotropy: space has no preferred direction. The twin is the scene turned by a rotation Q, gravity and
// loads included. At every step its states, marked with a prime, must be
//
//   x' = Q x,    v' = Q v,    ω' = Q ω.
//
// Q turns by `degrees` about `axis`, by the right-hand rule. Friction that is clamped along fixed tangents
// breaks this law.
//
// measure/twins.hpp derives the allowance, and says where the comparison ends.

#include <numbers>

#include "properties/generate/unique_solution_scene.hpp"
#include "properties/measure/twins.hpp"

namespace slipcheck::laws::isotropy {
namespace {

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Trial> trial = draw_unique_solution_trial(draw, engine);
  if (!trial) return std::nullopt;
  // A turn about gravity changes only the compass heading.
  const Vec3 any_axis = draw.unit_vector();
  const Vec3 down = direction(trial->scene.world.gravity);
  const Vec3 axis = draw.chance(0.5) || down == Vec3{} ? any_axis : down;
  const double any_angle = draw.uniform(1, 360);
  trial->parameters = {{"degrees", draw.one_of({45.0, any_angle, any_angle, any_angle, 90.0, 180.0})},
                       {"axis_x", axis.x},
                       {"axis_y", axis.y},
                       {"axis_z", axis.z}};
  return trial;
}

Twin twin(const Trial& trial) {
  return transformed_twin(trial.scene, {.turn = rotation(trial.parameter("degrees", 45) * std::numbers::pi /
                                                         180 * direction_parameter(trial, "axis"))});
}

}  // namespace

Law law() {
  return with_twin({.name = "isotropy",
                    .statement = "turning the whole scene turns the result",
                    .driver = "angle (degrees)",
                    .generate = generate,
                    .parameters = {"degrees", "axis_x", "axis_y", "axis_z"},
                    .symptom = "The result depends on which way the scene faces"},
                   twin);
}

}  // namespace slipcheck::laws::isotropy
