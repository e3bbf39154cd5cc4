#include "slipcheck/engine.hpp"

#include <algorithm>

#include "scene/materials.hpp"
#include "scene/shapes/shapes.hpp"

namespace slipcheck {
namespace {

std::vector<const char*> features_used(const Scene& scene) {
  const auto is_kinematic = [](const Body& body) { return body.motion == Motion::kinematic; };
  std::vector<const char*> used;
  if (most_restitution(scene) > 0) used.push_back("restitution");
  if (!scene.loads.empty()) used.push_back("loads");
  if (std::ranges::any_of(scene.bodies, is_kinematic)) used.push_back("kinematic");
  if (scene.world.spinning_friction > 0) used.push_back("spinning_friction");
  if (scene.world.rolling_friction > 0) used.push_back("rolling_friction");
  if (!scene.pairs.empty()) used.push_back("pair_overrides");
  if (has_materials(scene)) used.push_back("materials");
  return used;
}

}  // namespace

bool EngineInfo::has_pair(Shape a, Shape b) const {
  return std::ranges::find(pairs, pair_name(a, b)) != pairs.end();
}

bool EngineInfo::has_feature(std::string_view feature) const {
  return std::ranges::find(features, feature) != features.end();
}

std::vector<Outcome> Engine::run_batch(std::span<const Scene> scenes, const RunOptions& options) {
  std::vector<Outcome> outcomes;
  outcomes.reserve(scenes.size());
  for (const Scene& scene : scenes) outcomes.push_back(run(scene, options));
  return outcomes;
}

std::optional<std::string> why_unsupported(const EngineInfo& engine, const Scene& scene) {
  for (const char* feature : features_used(scene)) {
    if (!engine.has_feature(feature)) return std::string("needs the feature ") + feature;
  }
  if (std::optional<std::string> reason = why_combined_wrongly(engine, scene)) return reason;
  const auto index = [](Shape shape) { return static_cast<std::size_t>(shape); };
  std::vector<int> all(all_shapes().size());
  std::vector<int> dynamic(all_shapes().size());
  for (const Body& body : scene.bodies) {
    if (!is_known(body.shape)) return "has a body of an unknown shape";
    ++all[index(body.shape)];
    if (body.motion == Motion::dynamic) ++dynamic[index(body.shape)];
  }
  for (const Shape a : all_shapes()) {
    for (const Shape b : all_shapes()) {
      const bool meet = dynamic[index(a)] > 0 && all[index(b)] > (a == b ? 1 : 0);
      if (meet && !engine.has_pair(a, b)) return "needs the pair " + pair_name(a, b);
    }
  }
  return std::nullopt;
}

}  // namespace slipcheck
