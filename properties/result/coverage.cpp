#include "properties/result/coverage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "properties/result/band.hpp"
#include "properties/result/chance.hpp"
#include "properties/result/marks.hpp"
#include "properties/result/pairing.hpp"
#include "properties/result/tally.hpp"

namespace slipcheck {
namespace {

// Chosen: a fault that hides in a tenth of the scenes, such as all heavy ones, must not go unseen, while
// another compiler moves only a few trials in a hundred in or out of a law's conditions.
constexpr double large_share = 0.1;

// Whether an undecided law had the trials to be decided, so that it is not just a short run.
bool had_enough_trials(const Result& result) {
  constexpr std::int64_t enough_for_one = 20;
  const Precedent& precedent = *result.precedent;
  const std::int64_t trials = trials_in(result.tally);
  const bool repeats = precedent.same_trials && trials >= std::ssize(precedent.marks);
  return repeats || trials >= (result.tally.judged == 0 ? enough_for_one : CheckOptions{}.trials);
}

std::string lost_trials(const Result& result) {
  if (const std::optional<Pairing> pairing = pair_trials(result)) {
    if (pairing->dropped < telling_trials ||
        share_of(pairing->dropped, pairing->judged_before) <= large_share)
      return "";
    return fmt::format("{} of its {} judged trials are no longer judged", pairing->dropped,
                       pairing->judged_before);
  }
  const std::string& marks = result.precedent->marks;
  const std::int64_t trials = trials_in(result.tally);
  if (marks.empty() || trials == 0) return "";
  const double before = share_of(std::ranges::count_if(marks, is_judged_mark), std::ssize(marks));
  const double least = (1 - large_share) * lower_share(before, std::ssize(marks));
  if (!too_many(trials - result.tally.judged, trials, 1 - least)) return "";
  return fmt::format("{:.0f} % of its trials are judged, where {:.0f} % were",
                     100 * share_of(result.tally.judged, trials), 100 * before);
}

std::string why_unjudged(const Tally& tally) {
  return commonest_reason(tally.undecided.count > tally.unsupported.count ? tally.undecided
                                                                          : tally.unsupported);
}

}  // namespace

bool is_handful(const Tally& tally) {
  // A hundred judged trials are a fair test, however many more an engine with few shapes could not be given.
  constexpr std::int64_t fair_test = 100;
  return tally.judged < fair_test && 10 * tally.judged < trials_in(tally);
}

std::string lost_coverage(const Result& result) {
  // Errors and interruptions end in the same exit status, with reasons of their own.
  if (!result.precedent || !result.precedent->was_judged || !result.complete || result.tally.errors.count > 0)
    return "";
  const bool is_undecided = result.verdict == Verdict::undecided;
  // The few trials that fit may have failed before. Whether they are still judged is asked below.
  const bool is_partly_in_range = result.out_of_range && result.tally.judged > 0;
  if ((result.verdict == Verdict::unsupported && !is_partly_in_range) ||
      (is_undecided && had_enough_trials(result)))
    return "no longer judged: " + result.note;
  if (result.kind == Kind::case_file) {
    const std::string check = result.baseline ? vanished_check(result, *result.baseline) : "";
    return check.empty() ? "" : "it no longer has the expectation of " + check + ", which was failing";
  }
  const std::string lost = lost_trials(result);
  return lost.empty() ? "" : lost + ": " + why_unjudged(result.tally);
}

std::vector<std::string> coverage_gaps(const Record& record, const EngineRecord& engine) {
  Tally all;
  bool remembers_trials = false;
  for (const Result& result : record.results) {
    if (result.engine != engine.spec) continue;
    // One that stopped early or erred has a better reason to show.
    if (!result.complete || result.tally.errors.count > 0) return {};
    all.judged += result.tally.judged;
    all.sent += result.tally.sent;
    all.with_pairs += result.tally.with_pairs;
    remembers_trials = remembers_trials || (result.precedent && !result.precedent->marks.empty());
  }
  std::vector<std::string> gaps;
  gaps.reserve(engine.old_engine_gaps.size());
  for (const std::string& gap : engine.old_engine_gaps) gaps.push_back("on the old engine, " + gap);
  if (!engine.lost.empty())
    gaps.push_back(fmt::format("it no longer declares {}", fmt::join(engine.lost, ", ")));
  if (!engine.missing.empty())
    gaps.push_back(fmt::format("gone, though the baseline judged them: {}", fmt::join(engine.missing, ", ")));
  // Where it is known how many trials were judged before, each law is held to that instead.
  if (!remembers_trials && 2 * all.judged < all.sent)
    gaps.push_back(fmt::format("only {} of the {} trials sent to it were judged", all.judged, all.sent));
  if (all.with_pairs == 0 && is_whole_gate(record))
    gaps.emplace_back("no judged trial had bodies that can touch");
  return gaps;
}

}  // namespace slipcheck
