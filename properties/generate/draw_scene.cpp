#include "properties/generate/whole_scene.hpp"
#include "slipcheck/generate.hpp"

namespace slipcheck {

std::optional<Scene> draw_scene(Draw& draw, const EngineInfo& engine) {
  return draw_any_scene(draw, engine, Surroundings::any);
}

}  // namespace slipcheck
