#include "cli/trial_run.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "cli/machine.hpp"
#include "cli/selection.hpp"
#include "cli/setting.hpp"
#include "properties/findings/findings.hpp"
#include "properties/result/folder.hpp"
#include "properties/result/tally.hpp"
#include "properties/result/verdict.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {
namespace {

RunInfo describe_run(const std::string& command, const Settings& settings, const Invocation& invocation) {
  RunInfo run = describe_machine();
  run.command = command;
  run.command_line = invocation.command_line;
  run.seed = settings.seed;
  run.trials = settings.trials;
  run.iteration_tolerance = settings.judging.iteration_tolerance;
  run.profile = settings.judging.profile;
  run.shard = settings.shard;
  run.jobs = settings.jobs;
  return run;
}

void add_engine(TrialRun& run, const EngineSetting& setting, const GatePlan& plan,
                const JudgeOptions& options, const Invocation& invocation) {
  const std::string& spec = setting.spec;
  EngineRecord engine{.spec = spec};
  std::vector<Result> results = planned_results(plan, spec, run.settings.shard);
  try {
    const ConfiguredEngine& configured = run.configured.emplace_back(
        find_engine_with(invocation.engines, setting, apply_timeout(options.timeout)));
    engine.info = configured.make()->info();
    for (const std::string& line : unknown_declarations(spec, engine.info)) warn(line);
    run.targets.push_back({spec, configured.make, engine.info});
    note_left_out(plan, engine.info, run.settings, results);
  } catch (const InputError& error) {
    refuse_engine(options, error);
  } catch (const EngineStartError& error) {
    warn(error.what());
    engine.started = false;
    for (Result& result : results) {
      count_unjudged(result.tally.errors, std::string("not run: ") + error.what());
      conclude(result);
    }
  }
  for (Result& result : results) result.replay_flags = replay_flags(options, setting);
  run.record.engines.push_back(engine);
  run.record.results.insert(run.record.results.end(), results.begin(), results.end());
}

}  // namespace

TrialRun prepare_run(const std::string& command, const JudgeOptions& options, const GatePlan& plan,
                     bool is_whole_gate, const Invocation& invocation) {
  if (options.output.baseline.update && options.shard.count > 1) {
    throw InputError("--update-baseline needs the whole run; give it to `slipcheck report` over the shards");
  }
  TrialRun run{.settings = settings_from(options.trials)};
  run.settings.judging.profile = profile_of(options);
  run.settings.shard = options.shard;
  run.settings.stop = stop_on_signal();
  run.settings.progress = show_progress;
  if (!options.output.out.empty()) run.settings.reference = [] { return make_reference_engine(); };
  RunInfo& info = run.record.runs.emplace_back(describe_run(command, run.settings, invocation));
  info.whole_gate = is_whole_gate;
  for (const Case& checked : plan.cases) info.cases.push_back(checked.name);
  for (const std::string& spec : engines_of(options)) {
    const EngineSetting setting = setting_of(options, spec, invocation);
    // An engine that is named twice runs once, but `diff` may compare one with itself.
    if (command != "diff" && std::ranges::count(run.record.engines, setting.spec, &EngineRecord::spec) > 0)
      continue;
    add_engine(run, setting, plan, options, invocation);
  }
  return run;
}

std::vector<EngineUnderTest> gated_targets(const TrialRun& run) {
  std::vector<EngineUnderTest> targets = run.targets;
  for (EngineUnderTest& target : targets)
    target = declaring(target, std::ranges::find(run.record.engines, target.spec, &EngineRecord::spec)->info);
  return targets;
}

std::span<Result> results_on(TrialRun& run, const std::string& spec) {
  std::vector<Result>& all = run.record.results;
  return {std::ranges::find(all, spec, &Result::engine), all.size() / run.record.engines.size()};
}

void add_findings(TrialRun& run, const JudgeOptions& options, const EngineUnderTest& target,
                  const FailingTrials& failing) {
  const std::span<Result> results = results_on(run, target.spec);
  // A resumed campaign brings the findings of its earlier trials.
  std::vector<Finding>& findings = run.record.findings;
  if (!options.findings.value_or(std::ranges::count(results, Verdict::fail, &Result::verdict) > 0)) {
    std::erase_if(findings, [&](const Finding& finding) { return finding.engine == target.spec; });
    return;
  }
  const Origin origin = is_campaign(run.record.runs[0]) ? Origin::campaign : Origin::gate;
  for (Finding& finding : find_causes(failing, results, target, run.settings)) {
    name_example(finding, target.info, run.settings.seed, origin);
    add_finding(findings, std::move(finding));
  }
}

void end_run(TrialRun& run) {
  RunInfo& info = run.record.runs[0];
  info.interrupted = run.settings.stopped();
  // A campaign counts the time of its earlier runs too.
  if (!is_campaign(info))
    info.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - run.start).count();
}

}  // namespace slipcheck::cli
