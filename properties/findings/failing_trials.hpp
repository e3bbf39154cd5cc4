#pragma once

// The failing trials of one engine, kept for the experiments that find their causes.

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "properties/result/record.hpp"
#include "properties/trial/pipeline.hpp"

namespace slipcheck {

struct FailingTrial {
  std::size_t result = 0;  // the index of its law or case among the engine's results
  std::shared_ptr<const Law> law;
  Judging judging;
  TrialRecord record;                 // without its run
  std::shared_ptr<const Case> saved;  // if it is of a case file

  const Trial& trial() const { return *record.trial; }
  const Judgement& judgement() const { return record.judgement; }

  // The same trial on another engine, or with other options.
  Judgement rerun(EngineInstance& instance) const;
};

// It keeps those of each result with the lowest indices, so that neither memory nor the outcome depends on
// the length of a run or the order of its threads.
class FailingTrials {
 public:
  static constexpr std::size_t most_per_result = 1000;

  // Takes the failures among `records`.
  void add(std::size_t result, const Law& law, std::span<const TrialRecord> records, const Judging& judging);
  void add(FailingTrial failing);

  // By result, then by index.
  std::vector<FailingTrial> in_order() const;

 private:
  std::map<std::size_t, std::map<std::int64_t, FailingTrial>> kept_;
};

}  // namespace slipcheck
