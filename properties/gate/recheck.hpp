#pragma once

// Tells a change in an engine from a change in its luck. On some scenes an engine's answer turns on the last
// bit of a number, and then another compiler, or another run, makes trials better and worse at random. So a
// trial that has changed is run again with units and a frame that differ by a few rounding errors. That keeps
// the physics. As a rule it also keeps exact ties, such as a gap of zero or a slide along an axis, which a
// real fault may need. If any rerun is as before, the trial is erratic and is no evidence by itself.

#include "properties/trial/engine_instance.hpp"
#include "properties/trial/settings.hpp"

namespace slipcheck {

// Whether the result has changed trials, on an engine that has faults and so may have erratic trials.
bool needs_recheck(const Result& result);

// These fill in Tally::erratic. For a law they stop once enough steady trials have settled the verdict.
void recheck_law(const Law& law, Result& result, EngineInstance& instance, const Settings& settings);
void recheck_case(const Case& checked, Result& result, EngineInstance& instance, const Settings& settings);

}  // namespace slipcheck
