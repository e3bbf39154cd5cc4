#include "properties/trial/engine_instance.hpp"

namespace slipcheck {
namespace {

Outcome run_guarded(Engine& engine, const Scene& scene, const RunOptions& options) {
  try {
    return engine.run(scene, options);
  } catch (const std::exception& error) {
    return {.status = Outcome::Status::error, .reason = std::string("the engine threw: ") + error.what()};
  }
}

}  // namespace

std::vector<Outcome> simulate_batch(Engine& engine, std::span<const Scene> scenes,
                                    const RunOptions& options) {
  std::vector<Outcome> outcomes;
  try {
    if (!scenes.empty()) outcomes = engine.run_batch(scenes, options);
  } catch (const std::exception&) {
    outcomes.clear();
  }
  if (outcomes.size() == scenes.size()) return outcomes;
  // The batch failed as a whole, so its scenes run singly.
  outcomes.clear();
  for (const Scene& scene : scenes) outcomes.push_back(run_guarded(engine, scene, options));
  return outcomes;
}

}  // namespace slipcheck
