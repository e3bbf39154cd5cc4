#pragma once

#include "properties/trial/pipeline.hpp"
#include "properties/trial/settings.hpp"

namespace slipcheck {

// A further test that a simpler failing trial must pass. It may be empty.
using ShrinkCondition = std::function<bool(const TrialRecord&)>;

// The simplest trial that a bounded search finds to break the same check of `law` as `trial`, clearly and
// by the same mechanism. Nothing if `trial` does not fail again, or if the run is stopped already.
std::optional<TrialRecord> shrink(const Law& law, Trial trial, const Recipe& recipe, EngineInstance& instance,
                                  const Settings& settings, const ShrinkCondition& condition);

}  // namespace slipcheck
