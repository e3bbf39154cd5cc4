#include "properties/fuzz/resume.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "properties/result/folder.hpp"
#include "properties/result/tally.hpp"
#include "properties/trial/pipeline.hpp"
#include "properties/trial/saved_trial.hpp"

namespace slipcheck {
namespace {

bool is_same_campaign(const Record& a, const Record& b) {
  const auto plan = [](const RunInfo& run) {
    return std::tuple(run.seed, run.shard, run.iteration_tolerance, run.version, run.cursors.size());
  };
  const auto engine = [](const EngineRecord& record) { return std::tie(record.spec, record.info.version); };
  const auto result = [](const Result& record) { return std::tie(record.engine, record.name); };
  return plan(a.runs[0]) == plan(b.runs[0]) && std::ranges::equal(a.engines, b.engines, {}, engine, engine) &&
         std::ranges::equal(a.results, b.results, {}, result, result);
}

// To repeat a finished campaign's verdict without running a trial would vouch for an engine unseen.
bool has_more_to_do(const RunInfo& before, const RunInfo& now) {
  if (now.trials == 0) return true;
  return before.trials != 0 &&
         (now.trials > before.trials || (now.trials == before.trials && before.interrupted));
}

// Replays the result's failures and crashes, and tells whether they all repeat. An engine may be rebuilt
// and keep its version, and counts from before a fix would keep the verdict red. Each failure is filed
// again under the group of its replay, since an earlier release may have had other keys for them.
bool refresh(Result& result, const EngineUnderTest& target, const Judging& judging) {
  Tally& tally = result.tally;
  if (tally.failures.empty() && tally.crashes.empty()) return tally.errors.count == 0;
  EngineInstance instance(target.make);
  const auto replay = [&](const Case& saved) {
    return saved.law ? run_trial(find_law(result.name), trial_of(saved), instance, judging).judgement
                     : Judgement{};
  };
  for (Failure& failure : std::exchange(tally.failures, {})) {
    const Judgement again = replay(failure.worst.saved);
    if (!again.failed()) return false;
    failure.group = group_of(again.measure);
    add_failure(tally, std::move(failure));
  }
  return std::ranges::all_of(tally.crashes, [&](const Crash& crash) { return replay(crash.saved).erred(); });
}

bool engines_are_unchanged(Record& before, std::span<const EngineUnderTest> targets, const Judging& judging) {
  return std::ranges::all_of(before.results, [&](Result& result) {
    const auto target = std::ranges::find(targets, result.engine, &EngineUnderTest::spec);
    return target != targets.end() && refresh(result, *target, judging);
  });
}

}  // namespace

Resumption resume_campaign(Record& record, const std::filesystem::path& folder,
                           std::span<const EngineUnderTest> targets, const Judging& judging) {
  if (!has_results(folder)) return {};
  Record before = load_results(folder);
  if (before.runs.size() != 1 || before.runs[0].command != record.runs[0].command) return {};
  const auto afresh = [&](const char* why) {
    return Resumption{false, fmt::format("the campaign in {} {}; counting afresh", folder.string(), why)};
  };
  if (!is_same_campaign(before, record)) return afresh("has another seed, engine, shard or list of laws");
  if (!has_more_to_do(before.runs[0], record.runs[0])) return afresh("has nothing left to do");
  if (!engines_are_unchanged(before, targets, judging)) return afresh("found failures that no longer repeat");
  for (std::size_t i = 0; i < record.results.size(); ++i)
    record.results[i].tally = std::move(before.results[i].tally);
  record.runs[0].cursors = before.runs[0].cursors;
  record.runs[0].seconds = before.runs[0].seconds;
  return {true, fmt::format("resuming the campaign in {} after {} trials", folder.string(),
                            progress_of(record.results, "", 0).trials)};
}

}  // namespace slipcheck
