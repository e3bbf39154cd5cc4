#pragma once

// Runs the everyday tasks on one engine, and times them.

#include <map>
#include <string>

#include "properties/trial/settings.hpp"

namespace slipcheck::sweep {

struct TaskResults {
  std::map<std::string, SweepCell> cells;  // by task
  // By task that was measured: the worst error in tolerances. Infinite if the engine erred or blew up.
  std::map<std::string, double> in_tolerances;
  double cost = 0;  // ms of run time for each simulated second
  std::int64_t engine_errors = 0;
};

// The profile's tolerances, with 1 mm and 1 % where it has none. A ranking needs some yardstick.
Profile yardstick(const std::optional<Profile>& profile);

TaskResults run_tasks(const EngineUnderTest& target, const Settings& settings);

}  // namespace slipcheck::sweep
