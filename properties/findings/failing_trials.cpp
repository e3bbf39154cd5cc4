#include "properties/findings/failing_trials.hpp"

namespace slipcheck {

Judgement FailingTrial::rerun(EngineInstance& instance) const {
  // A failure would otherwise be measured twice, the second time to describe it.
  Judging once = judging;
  once.describe = true;
  Judgement judgement = run_trial(*law, trial(), instance, once).judgement;
  judgement.run = {};
  judgement.other_runs.clear();
  return judgement;
}

void FailingTrials::add(std::size_t result, const Law& law, std::span<const TrialRecord> records,
                        const Judging& judging) {
  for (const TrialRecord& record : records) {
    if (!record.judgement.failed()) continue;
    const auto& kept = kept_[result];
    add({result, kept.empty() ? std::make_shared<Law>(law) : kept.begin()->second.law, judging, record});
  }
}

void FailingTrials::add(FailingTrial failing) {
  failing.record.judgement.run = {};
  failing.record.judgement.measure.series = std::vector<double>();
  auto& kept = kept_[failing.result];
  const std::int64_t index = failing.record.index;
  kept.emplace(index, std::move(failing));
  if (kept.size() > most_per_result) kept.erase(std::prev(kept.end()));
}

std::vector<FailingTrial> FailingTrials::in_order() const {
  std::vector<FailingTrial> trials;
  for (const auto& [result, kept] : kept_) {
    for (const auto& [index, failing] : kept) trials.push_back(failing);
  }
  return trials;
}

}  // namespace slipcheck
