#include "properties/generate/one_answer_scene.hpp"
#include "properties/laws/built_in.hpp"
#include "properties/measure/twins.hpp"

namespace slipcheck {
namespace {

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Trial> trial = draw_one_answer_trial(draw, engine);
  if (trial) trial->parameters["shift"] = draw.index(static_cast<int>(trial->scene.bodies.size()) - 1);
  return trial;
}

// The bodies in reverse, then moved on by `shift` places.
Twin twin(const Trial& trial) {
  const int count = static_cast<int>(trial.scene.bodies.size());
  const int shift =
      count > 1 ? static_cast<int>(std::fmod(std::abs(trial.parameter("shift", 0)), count - 1)) : 0;
  std::vector<int> order;
  order.reserve(count);
  for (int index = 0; index < count; ++index) order.push_back((count - 1 - index + shift) % count);
  return {.scene = reordered(trial.scene, order), .order = order};
}

}  // namespace

Law body_order_law() {
  return with_twin({.name = "body-order",
                    .statement = "the order in which the bodies are created does not matter",
                    .driver = "places by which the reversed order is shifted",
                    .generate = generate,
                    .parameters = {"shift"}},
                   twin);
}

}  // namespace slipcheck
