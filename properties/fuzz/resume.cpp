#include "properties/fuzz/resume.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "properties/result/out_folder.hpp"
#include "properties/result/tally.hpp"
#include "properties/trial/pipeline.hpp"
#include "properties/trial/saved_trial.hpp"

namespace slipcheck {
namespace {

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
  std::vector<Record> campaigns = campaigns_in(folder);
  if (campaigns.empty()) return {};
  const char* why = "has another seed, engine, profile, shard or list of laws";
  for (Record& before : campaigns) {
    if (campaign_identity(before) != campaign_identity(record)) continue;
    if (!has_more_to_do(before.runs[0], record.runs[0])) {
      why = "has nothing left to do";
    } else if (!engines_are_unchanged(before, targets, judging)) {
      why = "found failures that no longer repeat";
    } else {
      for (std::size_t i = 0; i < record.results.size(); ++i)
        record.results[i].tally = std::move(before.results[i].tally);
      record.findings = std::move(before.findings);
      record.runs[0].cursors = before.runs[0].cursors;
      record.runs[0].seconds = before.runs[0].seconds;
      return {true, fmt::format("resuming the campaign in {} after {} trials", folder.string(),
                                trials_in(record.results))};
    }
  }
  return {false,
          fmt::format("the campaign in {} {}; it is kept, and this one counts afresh", folder.string(), why)};
}

}  // namespace slipcheck
