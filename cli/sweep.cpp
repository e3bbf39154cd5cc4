#include "accuracy/sweep/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/gate_selection.hpp"
#include "cli/output.hpp"
#include "cli/selection.hpp"
#include "cli/setting.hpp"
#include "cli/trial_run.hpp"
#include "io/text/text.hpp"
#include "properties/result/json.hpp"
#include "reports/reports.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {
namespace {

constexpr std::size_t most_settings = 256;

// The options of `check` that judge each combination, with one engine each.
std::vector<JudgeOptions> combinations_of(const JudgeOptions& options,
                                          const std::vector<Variation>& variations) {
  std::vector<JudgeOptions> all;
  for (const std::string& spec : engines_of(options)) all.emplace_back(options).engines = {spec};
  for (const Variation& variation : variations) {
    if (std::ranges::count(options.set, variation.key, &AdapterOptions::value_type::first) > 0)
      throw InputError(fmt::format("'{}' is given to both --set and --vary", printable(variation.key)));
    if (all.size() * variation.values.size() > most_settings)
      throw InputError(
          fmt::format("--vary: these make more than {} settings; vary fewer at a time", most_settings));
    std::vector<JudgeOptions> wider;
    for (const JudgeOptions& before : all) {
      for (const std::string& value : variation.values)
        wider.emplace_back(before).set.emplace_back(variation.key, value);
    }
    all = std::move(wider);
  }
  return all;
}

SweepCandidate candidate_for(const JudgeOptions& options, std::size_t varied, const Invocation& invocation) {
  const EngineSetting setting = setting_of(options, options.engines.front(), invocation);
  const std::string flags = replay_flags(options, setting);
  return {.options = {options.set.end() - static_cast<std::ptrdiff_t>(varied), options.set.end()},
          .flags = "--engine " + shell_word(setting.spec) + (flags.empty() ? "" : " " + flags),
          .profile = profile_of(options),
          .start = [setting, timeout = options.timeout, &invocation] {
            const EngineFactory make =
                find_engine_with(invocation.engines, setting, apply_timeout(timeout)).make;
            return EngineUnderTest{setting.spec, make, make()->info()};
          }};
}

Sweep judge_all(const SweepPlan& plan, const JudgeOptions& options) {
  Settings settings = settings_from(options.trials);
  settings.judging.profile = profile_of(options);
  settings.stop = stop_on_signal();
  settings.progress = show_progress;
  const ProgressLog log("starting");
  // A value that an engine refuses should show before the work, and not in the middle of it.
  for (const SweepCandidate& candidate : plan.candidates) candidate.start();
  return run_sweep(plan, settings);
}

// A sweep has no verdict: that an engine breaks laws is what it is there to show.
int status_of(const Record& record, const Sweep& table) {
  const auto falls_short = [](const SweepSetting& setting) {
    return setting.engine_errors > 0 || setting.trials == 0;
  };
  return was_interrupted(record) || std::ranges::any_of(table.settings, falls_short) ? not_judged : passed;
}

}  // namespace

int execute(const SweepCommand& command, const Invocation& invocation) {
  const auto start = std::chrono::steady_clock::now();
  const std::vector<Variation> variations = parse_variations("--vary", command.varied);
  if (variations.empty() && command.judge.engines.size() < 2)
    throw InputError("sweep needs --vary KEY=A,B, where KEY is one of the engine's options or dt");
  // Without the profile's own cases, which the tasks stand for.
  JudgeOptions without_profile = command.judge;
  without_profile.trials.profile.reset();
  GateSelection selection = select_gate(command.paths, without_profile);
  const std::vector<JudgeOptions> combinations = combinations_of(command.judge, variations);
  SweepPlan plan{.gate = selection.plan, .runs_tasks = selection.is_whole};
  for (const Variation& variation : variations) plan.keys.push_back(variation.key);
  for (const JudgeOptions& options : combinations)
    plan.candidates.push_back(candidate_for(options, variations.size(), invocation));
  const OutputOptions& wanted = command.judge.output;
  if (!wanted.out.empty()) const OutFolder can_be_claimed(wanted.out, report_files());

  const Sweep table = judge_all(plan, command.judge);
  if (table.settings.size() < plan.candidates.size()) {
    if (!table.settings.empty())
      print(command.format == "json" ? format_sweep(table) : terminal_sweep(table, style_of(stdout)));
    warn(fmt::format("interrupted after {} of {} settings", table.settings.size(), plan.candidates.size()));
    return not_judged;
  }

  // The best setting is judged once more, for its findings and the report.
  const auto best = std::ranges::find(plan.candidates, table.settings.front().flags, &SweepCandidate::flags);
  const JudgeOptions& options = combinations[best - plan.candidates.begin()];
  TrialRun run = prepare_run("sweep", options, selection.plan, selection.is_whole, invocation);
  run.start = start;
  run.record.sweep = table;
  const Output output(wanted, run.record, selection.paths);
  selection.plan.shrink = output.has_reports() || wanted.details ? Shrink::all : Shrink::nothing;
  for (const EngineUnderTest& target : run.targets) {
    add_findings(run, options, target, run_gate(selection.plan, target, run.settings, run.record.results));
    if (!output.has_reports()) point_at_originals(run.record.results, run.record.findings, selection, {});
  }
  end_run(run);
  output.finish(run.record, command.format == "json" ? format_sweep(table) : "");
  return status_of(run.record, table);
}

}  // namespace slipcheck::cli
