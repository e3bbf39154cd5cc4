#pragma once

// The gate on a new engine, with an old one in the place of a baseline.

#include "properties/gate/gate.hpp"

namespace slipcheck {

// `record` comes with one run, and with the planned results of the old engine and then the new. Both run the
// trials that both can express. It is left with the new engine alone, whose results have the old one's as
// their precedents, and hold only the failures that are regressions.
FailingTrials run_diff(GatePlan plan, const EngineUnderTest& old_engine, const EngineUnderTest& new_engine,
                       Settings settings, Record& record);

}  // namespace slipcheck
