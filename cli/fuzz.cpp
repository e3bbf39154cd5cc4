#include "cli/console.hpp"
#include "cli/output.hpp"
#include "cli/selection.hpp"
#include "cli/trial_run.hpp"
#include "properties/fuzz/campaign.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {

int execute(const FuzzCommand& command, const Invocation& invocation) {
  const TrialOptions& trials = command.judge.trials;
  if (command.seconds == 0 && !trials.trials) throw InputError("fuzz needs --time SECONDS or --trials N");
  const std::vector<const Law*> laws = select_laws(trials.laws);
  TrialRun run = prepare_run("fuzz", command.judge, {.laws = laws}, trials.laws.empty(), invocation);
  run.record.runs[0].trials = run.settings.trials = trials.trials.value_or(0);
  const Output output(command.judge.output, run.record);
  const CampaignPlan plan{.laws = laws,
                          .seconds = command.seconds,
                          .folder = output.folder(),
                          .keeps_state = output.has_reports(),
                          .tell = warn};
  const std::vector<EngineUnderTest> targets = gated_targets(run);
  const std::vector<FailingTrials> failing = run_campaign(plan, targets, run.settings, run.record);
  for (std::size_t i = 0; i < targets.size(); ++i) add_findings(run, command.judge, targets[i], failing[i]);
  end_run(run);
  return output.finish(run.record);
}

}  // namespace slipcheck::cli
