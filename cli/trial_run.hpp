#pragma once

// What `check`, `diff` and `fuzz` set up before their first trial.

#include <chrono>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "properties/gate/gate.hpp"

namespace slipcheck::cli {

struct TrialRun {
  Settings settings;
  Record record;                         // its run and engines, and the planned results of each engine
  std::vector<EngineUnderTest> targets;  // the engines that started; the others' results are errors already
  std::vector<ConfiguredEngine> configured;  // one for each target
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  ProgressLog log{"starting"};
};

TrialRun prepare_run(const std::string& command, const JudgeOptions& options, const GatePlan& plan,
                     bool is_whole_gate, const Invocation& invocation);

// The targets, each declaring only what the record says that its trials are to be drawn for.
std::vector<EngineUnderTest> gated_targets(const TrialRun& run);

// Notes in the record how long the run took, and whether it was interrupted.
std::span<Result> results_on(TrialRun& run, const std::string& spec);

// Adds the findings of an engine whose results have their verdicts, if they are wanted.
void add_findings(TrialRun& run, const JudgeOptions& options, const EngineUnderTest& target,
                  const FailingTrials& failing);

void end_run(TrialRun& run);

}  // namespace slipcheck::cli
