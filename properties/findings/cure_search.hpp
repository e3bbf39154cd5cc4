#pragma once

// Finds few cures that between them cover the failures that no mechanism reproduces, in a bounded number of
// reruns.

#include "properties/findings/cure.hpp"
#include "properties/findings/reproduce.hpp"
#include "properties/trial/settings.hpp"

namespace slipcheck::findings {

// What the experiments showed of one failing trial. It has a mechanism, a cure or neither.
struct Attribution {
  Reproduction reproduction;
  Cure cure;
  bool passes_with_cure = false;          // otherwise the error that is left is the known mechanisms'
  std::optional<std::size_t> adopted_by;  // a mechanism that did not reproduce it, but has that very cure

  std::optional<std::size_t> mechanism() const { return adopted_by ? adopted_by : reproduction.mechanism; }
};

// Fills in the cures of `attributions`, which has one for each of `trials`. The search takes a few trials at
// a time and tries every option on them. The option that cures most is then tried on all the others, and so
// on. `budget` is in trials, each at its law's cost. The outcome does not depend on the number of threads.
void search_cures(std::span<const FailingTrial> trials, std::span<Attribution> attributions,
                  std::int64_t budget, const EngineUnderTest& target, const Settings& settings);

}  // namespace slipcheck::findings
