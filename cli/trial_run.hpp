#pragma once

// What `check` and `fuzz` set up before their first trial.

#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "properties/gate/gate.hpp"

namespace slipcheck::cli {

struct TrialRun {
  Settings settings;
  Record record;                         // its run and engines, and the planned results of each engine
  std::vector<EngineUnderTest> targets;  // the engines that started; the others' results are errors already
  std::vector<ConfiguredEngine> configured;  // one for each target
};

TrialRun prepare_run(const std::string& command, const JudgeOptions& options, const GatePlan& plan,
                     const Invocation& invocation);

}  // namespace slipcheck::cli
