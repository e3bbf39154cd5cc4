#pragma once

#include "properties/shrink/shrink.hpp"

namespace slipcheck {

// Makes a group of failures fit to show: shrinks its `simplest` example, and records the playback of that.
// `recipe` is where the example came from; its tape may be empty. The result depends on nothing else,
// unless the run is stopped.
void make_counterexample(const Law& law, const Recipe& recipe, EngineInstance& instance,
                         const Settings& settings, Failure& failure, const ShrinkCondition& condition = {});

}  // namespace slipcheck
