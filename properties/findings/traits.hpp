#pragma once

// The conditions under which a fault shows: the traits of its scenes, against those of its laws' scenes at
// large.

#include "properties/findings/failing_trials.hpp"

namespace slipcheck::findings {

class TraitCounter {
 public:
  explicit TraitCounter(const EngineInfo& engine) : engine_(engine) {}

  void count(const FailingTrial& failing, std::map<std::string, TraitCount>& counts);

 private:
  // In thousandths, for each trait.
  const std::vector<std::int64_t>& usual_shares(const FailingTrial& failing);

  const EngineInfo& engine_;
  std::map<std::pair<std::size_t, bool>, std::vector<std::int64_t>> usual_;  // by result, and Recipe::explore
};

}  // namespace slipcheck::findings
