#pragma once

#include <memory>
#include <span>
#include <vector>

#include "slipcheck/engine.hpp"

namespace slipcheck {

// One thread's own engine, with what it declared, which is asked for only once.
struct EngineInstance {
  explicit EngineInstance(const EngineFactory& make) : engine(make()), info(engine->info()) {}

  std::unique_ptr<Engine> engine;
  EngineInfo info;
  std::map<std::string, std::string> options;  // for RunOptions: set only while a cure is tried
};

// One outcome for each scene. Whatever the engine throws becomes the error of the scene at fault alone.
std::vector<Outcome> simulate_batch(Engine& engine, std::span<const Scene> scenes, const RunOptions& options);

}  // namespace slipcheck
