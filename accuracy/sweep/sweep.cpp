#include "accuracy/sweep/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "accuracy/sweep/ranking.hpp"
#include "accuracy/sweep/task_runs.hpp"
#include "accuracy/sweep/tasks.hpp"
#include "properties/result/verdict.hpp"
#include "scene/profile.hpp"

namespace slipcheck {
namespace sweep {
namespace {

// A length in mm, and anything else as a share of its effect, if it has one.
void set_error(SweepCell& cell, const Measure& measure) {
  const std::optional<double> share = share_of(measure);
  cell.unit = measure.unit == "m" ? "mm" : share ? "%" : measure.unit;
  cell.error = measure.unit == "m" ? 1000 * measure.error : share ? 100 * *share : measure.error;
}

// For each law or case, its failing trial with the largest share.
std::map<std::string, SweepCell> cells_of(std::span<const Result> results, const FailingTrials& failing) {
  std::map<std::string, SweepCell> cells;
  for (const Result& result : results) {
    cells[result.name] = {.within_tolerance = result.verdict == Verdict::pass,
                          .trials = result.tally.judged,
                          .note = is_decided(result.verdict) ? "" : result.note};
  }
  std::vector<FailingTrial> trials = failing.in_order();
  std::ranges::stable_sort(
      trials, {}, [](const FailingTrial& trial) { return share_of(trial.judgement().measure).value_or(0); });
  for (const FailingTrial& trial : trials)
    set_error(cells[results[trial.result].name], trial.judgement().measure);
  return cells;
}

void add_gate(JudgedSetting& judged, const SweepPlan& plan, const EngineUnderTest& target,
              const Settings& settings) {
  GatePlan gate = plan.gate;
  gate.shrink = Shrink::nothing;
  std::vector<Result> results = planned_results(gate, target.spec, settings.shard);
  note_left_out(gate, target.info, settings, results);
  const FailingTrials failing = run_gate(gate, target, settings, results);
  judged.laws = severities_of(results, failing, yardstick(settings.judging.profile));
  SweepSetting& row = judged.row;
  for (const Result& result : results) {
    row.trials += result.tally.judged;
    row.failed += result.tally.failed;
    row.engine_errors += result.tally.errors.count;
    judged.typical_ratio += result.tally.judged > 0 ? result.tally.ratios.quantile(0.5) : 0;
    row.laws += result.kind == Kind::law && is_decided(result.verdict) ? 1 : 0;
    if (result.verdict == Verdict::fail)
      (result.kind == Kind::law ? row.broken : row.failed_cases).push_back(result.name);
  }
  if (!plan.runs_tasks) row.errors = cells_of(results, failing);
}

void add_tasks(JudgedSetting& judged, const EngineUnderTest& target, const Settings& settings) {
  const TaskResults tasks = run_tasks(target, settings);
  for (const auto& [name, tolerances] : tasks.in_tolerances) judged.tasks[name] = severity_of(tolerances);
  judged.row.errors = tasks.cells;
  judged.row.cost = tasks.cost;
  judged.row.engine_errors += tasks.engine_errors;
}

JudgedSetting judge_setting(const SweepPlan& plan, const SweepCandidate& candidate, Settings settings) {
  settings.judging.profile = candidate.profile;
  const EngineUnderTest target = candidate.start();
  JudgedSetting judged{{.options = candidate.options, .engine = target.spec, .flags = candidate.flags}};
  const auto start = std::chrono::steady_clock::now();
  add_gate(judged, plan, target, settings);
  if (plan.runs_tasks) add_tasks(judged, target, settings);
  judged.row.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (!plan.runs_tasks) judged.row.cost = judged.row.seconds;
  return judged;
}

// The same progress, as a part of the whole sweep's.
Settings with_progress_of(Settings settings, std::size_t index, std::size_t count) {
  if (!settings.progress) return settings;
  settings.progress = [=, show = settings.progress](Progress progress) {
    progress.activity = fmt::format("setting {} of {}: {}", index + 1, count, progress.activity);
    progress.done = (static_cast<double>(index) + progress.done) / static_cast<double>(count);
    show(progress);
  };
  return settings;
}

Sweep empty_table(const SweepPlan& plan, const Settings& settings) {
  Sweep table{.keys = plan.keys, .cost_unit = plan.runs_tasks ? "ms/s" : "s"};
  if (!plan.runs_tasks) {
    for (const Result& result : planned_results(plan.gate, "", {}))
      table.columns.push_back({result.name, result.name, result.statement});
    return table;
  }
  Profile drawn = yardstick(settings.judging.profile);
  drawn.ranges = task_ranges(drawn.ranges);
  for (const EverydayTask& task : everyday_tasks(drawn.ranges)) table.columns.push_back(task.column);
  if (std::ranges::count(plan.keys, dt_key.name) > 0) drawn.ranges.dt.reset();
  drawn.tolerances = {.relative = drawn.tolerances.relative, .length = drawn.tolerances.length};
  table.scenes = values_text(drawn);
  return table;
}

}  // namespace
}  // namespace sweep

Sweep run_sweep(const SweepPlan& plan, const Settings& settings) {
  std::vector<sweep::JudgedSetting> judged;
  for (const SweepCandidate& candidate : plan.candidates) {
    sweep::JudgedSetting one = sweep::judge_setting(
        plan, candidate, sweep::with_progress_of(settings, judged.size(), plan.candidates.size()));
    if (settings.stopped()) break;
    judged.push_back(std::move(one));
  }
  Sweep table = sweep::empty_table(plan, settings);
  table.settings = sweep::ranked(std::move(judged));
  return table;
}

}  // namespace slipcheck
