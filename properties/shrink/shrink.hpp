#pragma once

#include "properties/trial/pipeline.hpp"
#include "properties/trial/settings.hpp"

namespace slipcheck {

// The simplest trial that a bounded search finds to break the same check of `law` as `trial`, clearly and
// by the same mechanism. Nothing if `trial` does not fail again, or if the run is stopped already.
std::optional<TrialRecord> shrink(const Law& law, Trial trial, const Recipe& recipe, EngineInstance& instance,
                                  const Settings& settings);

}  // namespace slipcheck
