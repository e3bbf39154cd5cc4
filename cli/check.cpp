#include <algorithm>

#include "accuracy/studies/studies.hpp"
#include "cli/gate_selection.hpp"
#include "cli/output.hpp"
#include "cli/trial_run.hpp"
#include "scene/profile.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {
namespace {

bool wants_studies(const CheckCommand& command, bool is_whole, std::span<const Result> results) {
  const bool has_erred =
      std::ranges::any_of(results, [](const Result& result) { return result.tally.errors.count > 0; });
  // Their scenes are fixed, and say nothing of a profile's ranges.
  const bool has_ranges = ranges_of(command.judge.trials.profile) != SceneRanges{};
  return command.studies.value_or(is_whole && !has_erred && !has_ranges) &&
         !command.judge.output.out.empty() && command.judge.shard.index == 0;
}

}  // namespace

int execute(const CheckCommand& command, const Invocation& invocation) {
  const JudgeOptions& options = command.judge;
  if (command.studies.value_or(false) && options.output.out.empty())
    throw InputError("--studies needs --out DIR");
  GateSelection selection = select_gate(command.paths, options);
  TrialRun run = prepare_run("check", options, selection.plan, selection.is_whole, invocation);
  run.record.runs[0].folders = selection.folders;
  const Output output(options.output, run.record, selection.paths);
  // After an update, no failure is news.
  if (!output.has_reports())
    selection.plan.shrink = options.output.baseline.update ? Shrink::nothing : Shrink::news;

  const std::vector<EngineUnderTest> targets = gated_targets(run);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const std::string& spec = targets[i].spec;
    const std::span<Result> results = results_on(run, spec);
    add_findings(run, options, targets[i], run_gate(selection.plan, targets[i], run.settings, results));
    if (!output.has_reports())
      point_at_originals(results, run.record.findings, selection, run.settings.shard);
    if (wants_studies(command, selection.is_whole, results) && !run.settings.stopped()) {
      show_progress(progress_of(results, "accuracy studies", 1));
      std::ranges::find(run.record.engines, spec, &EngineRecord::spec)->studies =
          run_studies(run.configured[i], run.settings.stop);
    }
  }
  end_run(run);
  return output.finish(run.record);
}

}  // namespace slipcheck::cli
