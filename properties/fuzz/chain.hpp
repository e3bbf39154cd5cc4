#pragma once

// A campaign is cut into chains. Each draws trials at random, then climbs: it mutates the tapes that came
// closest to breaking the law, and those that reached new regimes. Chains share nothing, so threads and
// shards can take them in any order and find the same.

#include <set>
#include <span>
#include <string>
#include <vector>

#include "properties/trial/pipeline.hpp"

namespace slipcheck {

// The index of a chain's first trial. Early chains are short, so that a brief campaign visits every law.
std::int64_t first_trial_of(std::int64_t chain);

// The regimes that a judged trial reached, in order and as one text.
std::string regimes_of(const TrialRecord& record);

class Chain {
 public:
  // It leaves out the trials from `end` on. `corpus` holds further tapes to mutate.
  Chain(const Law& law, std::uint64_t seed, std::int64_t number, std::int64_t end,
        std::span<const Recipe> corpus);

  // Runs the next generation of trials, or returns none after the last.
  std::vector<TrialRecord> advance(EngineInstance& instance, const Judging& judging);

  // Whether it has run every trial, those from `end` on included.
  bool finished() const { return next_ == first_ + length_; }

 private:
  struct Parent {
    Recipe recipe;
    std::size_t used = 0;
    double ratio = 0;
  };

  Recipe recipe_for(std::int64_t index) const;
  void learn_from(const TrialRecord& record);

  const Law& law_;
  std::uint64_t seed_;
  std::int64_t first_;
  std::int64_t length_;
  std::int64_t end_;
  std::int64_t next_;
  std::span<const Recipe> corpus_;
  std::vector<Parent> best_;   // the largest ratio first
  std::vector<Parent> novel_;  // the first to reach each combination of regimes
  std::set<std::string> reached_;
};

}  // namespace slipcheck
