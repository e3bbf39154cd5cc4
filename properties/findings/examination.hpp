#pragma once

// The experiments on one engine's failing trials, and what they showed.

#include "properties/findings/cure_search.hpp"
#include "properties/findings/mechanism_cure.hpp"

namespace slipcheck::findings {

struct Examination {
  std::vector<FailingTrial> trials;
  std::vector<Attribution> attributions;  // one for each trial
  std::vector<KnownMechanism> mechanisms;
  std::vector<MechanismCure> cures;  // one for each mechanism
};

// Probes, reproduces and cures, in that order. `sent` is the number of trials that the engine has been given,
// which bounds the reruns.
Examination examine(std::vector<FailingTrial> trials, std::int64_t sent, const EngineUnderTest& target,
                    const Settings& settings);

// A finding for what one trial was laid to, with its cause but without trials.
Finding finding_for(const Examination& examination, const Attribution& attribution);

// Lays one more failure, such as a shrunk one, to the mechanisms and cures that are known already.
Attribution attribute_further(const Examination& examination, const FailingTrial& failing,
                              EngineInstance& instance);

}  // namespace slipcheck::findings
