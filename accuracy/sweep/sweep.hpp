#pragma once

// A sweep judges several settings of an engine on the same trials and tasks, and ranks them.

#include <functional>
#include <vector>

#include "properties/gate/gate.hpp"

namespace slipcheck {

// One row to be.
struct SweepCandidate {
  std::map<std::string, std::string> options;
  std::string flags;               // see SweepSetting
  std::optional<Profile> profile;  // with its own step, if that is varied
  // Starts the engine, so that only one setting's processes run at a time.
  std::function<EngineUnderTest()> start;
};

struct SweepPlan {
  GatePlan gate;
  bool runs_tasks = true;  // or else the laws and cases of `gate` are the columns
  std::vector<std::string> keys;
  std::vector<SweepCandidate> candidates;
};

// After a stop, it has only the settings that were finished.
Sweep run_sweep(const SweepPlan& plan, const Settings& settings);

}  // namespace slipcheck
