#include "properties/generate/repertoire.hpp"
#include "properties/generate/whole_scene.hpp"
#include "slipcheck/generate.hpp"

namespace slipcheck {

std::optional<Scene> draw_scene(Draw& draw, const EngineInfo& engine) {
  std::optional<Scene> scene = draw_any_scene(
      draw, names_further_shapes(draw.ranges()) ? engine : basic_part(engine), Surroundings::any);
  return scene ? fit_to_ranges(std::move(*scene), draw.ranges()) : std::nullopt;
}

}  // namespace slipcheck
