#include "properties/gate/diff.hpp"

#include <fmt/format.h>

#include "cli/gate_selection.hpp"
#include "cli/output.hpp"
#include "cli/trial_run.hpp"
#include "properties/result/marks.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {

int execute(const DiffCommand& command, const Invocation& invocation) {
  const JudgeOptions& options = command.judge;
  if (options.engines.size() != 2) throw InputError("diff needs two engines: --engine OLD --engine NEW");
  if (options.trials.trials > most_marks)
    throw InputError(
        fmt::format("diff pairs at most {} trials of a law; run it again with other seeds", most_marks));
  const GateSelection selection = select_gate(command.paths, options);
  TrialRun run = prepare_run("diff", options, selection.plan, selection.is_whole, invocation);
  // An engine that did not start has been reported, and there is nothing to compare.
  if (run.targets.size() != 2) return not_judged;
  const Output output(options.output, run.record, selection.paths);
  const FailingTrials failing =
      run_diff(selection.plan, run.targets[0], run.targets[1], run.settings, run.record);
  add_findings(run, options, declaring(run.targets[1], run.record.engines[0].info), failing);
  if (!output.has_reports())
    point_at_originals(run.record.results, run.record.findings, selection, run.settings.shard);
  end_run(run);
  return output.finish(run.record);
}

}  // namespace slipcheck::cli
