#pragma once

// The fuzzer: chains of trials on every law, until the time or the trials are used up.

#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "properties/findings/failing_trials.hpp"
#include "properties/trial/settings.hpp"

namespace slipcheck {

struct CampaignPlan {
  std::vector<const Law*> laws;
  double seconds = 0;            // for all engines together; 0 for no limit, as for Settings::trials
  std::filesystem::path folder;  // failures are saved there as soon as they are found
  // Whether the folder also holds the corpus and checkpoints, and whether what it holds is replayed and
  // resumed.
  bool keeps_state = false;
  std::function<void(const std::string&)> tell;  // optional: a line for the user
};

// `record` comes with one run, its engines, and a result for each engine and law. The campaign fills in
// the results of `targets`, but for those that are not gated.
// Returns the failing trials of this run on each target.
std::vector<FailingTrials> run_campaign(const CampaignPlan& plan, std::span<const EngineUnderTest> targets,
                                        const Settings& settings, Record& record);

}  // namespace slipcheck
