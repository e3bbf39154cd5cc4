#pragma once

// The gate: a fixed number of trials of each law, and each case once.

#include <span>
#include <vector>

#include "properties/findings/failing_trials.hpp"
#include "properties/trial/settings.hpp"

namespace slipcheck {

// Which failures are worth the time to shrink.
enum class Shrink {
  all,          // for a report
  news,         // those that the terminal shows
  regressions,  // only trials that got worse; other failures are counted, but keep no example
  nothing,
};

struct GatePlan {
  std::vector<const Law*> laws;
  std::vector<Case> cases;
  Shrink shrink = Shrink::all;
};

// This shard's results, with no trials yet: the laws in order, then its share of the cases.
std::vector<Result> planned_results(const GatePlan& plan, const std::string& engine, const Shard& shard);

// Notes in those results which shapes the engine lacks, and which regimes the settings' profile rules out.
void note_left_out(const GatePlan& plan, const EngineInfo& engine, const Settings& settings,
                   std::span<Result> results);

// Fills in those results, which may have been given their precedents: their tallies, verdicts, shrunk
// failures and the names of their files. It skips those that are not gated. Returns what find_causes needs.
FailingTrials run_gate(const GatePlan& plan, const EngineUnderTest& target, const Settings& settings,
                       std::span<Result> results);

// The same without precedents.
std::vector<Result> run_gate(const GatePlan& plan, const EngineUnderTest& target, const Settings& settings);

}  // namespace slipcheck
