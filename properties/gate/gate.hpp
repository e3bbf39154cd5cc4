#pragma once

// The gate: a fixed number of trials of each law, and each case once.

#include <vector>

#include "properties/baseline/policy.hpp"
#include "properties/trial/settings.hpp"

namespace slipcheck {

struct GatePlan {
  std::vector<const Law*> laws;
  std::vector<Case> cases;
  // Shrinking failures that are within their baseline is worth its time only if they go into a report.
  bool shrink_known = true;
};

// This shard's results, with no trials yet: the laws in order, then its share of the cases.
std::vector<Result> planned_results(const GatePlan& plan, const std::string& engine, const Shard& shard);

// Those results, with their verdicts, shrunk failures and the names of their files. The verdicts allow for
// the known failures of `baseline`, if there is one.
std::vector<Result> run_gate(const GatePlan& plan, const EngineUnderTest& target, const Settings& settings,
                             BaselinePolicy* baseline = nullptr);

}  // namespace slipcheck
