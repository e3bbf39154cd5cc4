#pragma once

// The gate: a fixed number of trials of each law, and each case once.

#include <functional>
#include <vector>

#include "properties/run/attempt.hpp"
#include "properties/run/settings.hpp"

namespace slipcheck {

struct GatePlan {
  std::vector<const Law*> laws;
  std::vector<Case> cases;
  // Optional: gives a result its entry of the baseline, once its trials are done.
  std::function<void(Result&)> consult_baseline;
  // Shrinking failures that are within their baseline is worth its time only if they go into a report.
  bool shrink_known = true;
};

// This shard's results, with no trials yet: the laws in order, then its share of the cases.
std::vector<Result> planned_results(const GatePlan& plan, const std::string& engine, const Shard& shard);

// Those results, with their verdicts, shrunk failures and the names of their files.
std::vector<Result> run_gate(const GatePlan& plan, const Target& target, const Settings& settings);

// The trials `first`, `first + stride`, ... of the gate, up to a batch of them, judged.
std::vector<Attempt> run_gate_batch(const Law& law, std::int64_t first, std::int64_t stride, Subject& subject,
                                    const Settings& settings);

}  // namespace slipcheck
