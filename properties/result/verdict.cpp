#include "properties/result/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "properties/result/band.hpp"
#include "properties/result/chance.hpp"
#include "properties/result/coverage.hpp"
#include "properties/result/marks.hpp"
#include "properties/result/pairing.hpp"
#include "properties/result/tally.hpp"

namespace slipcheck {
namespace {

struct Decision {
  Verdict verdict;
  std::string note;
  bool out_of_range = false;
};

Decision new_failure(const Result& result) {
  const bool is_set_up = result.kind == Kind::law && result.name == "free-flight";
  return {Verdict::fail, is_set_up ? "look at the adapter's settings first (damping, sleep, speed caps, "
                                     "inertia): whatever breaks this law may break the others too"
                                   : ""};
}

// An engine's known faults also break other laws now and then, so a law that passed all its remembered
// trials may fail a few others with no change to the engine. An engine without known faults has no such
// excuse.
bool may_be_rare_and_old(const Result& result) {
  if (!result.precedent || !result.precedent->has_known_faults) return false;
  const Tally& tally = result.tally;
  const std::string& marks = result.precedent->marks;
  return !marks.empty() && std::ranges::none_of(marks, is_failing_mark) &&
         tally.ratios.worst < unbounded_ratio &&
         !too_many_after_none(tally.failed, tally.judged, std::ranges::count_if(marks, is_judged_mark));
}

// `fail` or `known`, for a result with failing trials.
Decision weigh_failures(const Result& result, const std::optional<Pairing>& pairing) {
  if (pairing && result.kind == Kind::case_file && pairing->worse > pairing->steadily_worse)
    return {Verdict::known, "worse only by chance: with other rounding, it is as it was"};
  if (pairing && result.kind == Kind::law && is_regression(*pairing))
    return result.baseline ? Decision{Verdict::fail, "some trials are clearly worse than before"}
                           : new_failure(result);
  if (result.baseline) {
    std::string grew = growth(result, *result.baseline);
    return {grew.empty() ? Verdict::known : Verdict::fail, std::move(grew)};
  }
  if (result.precedent && result.precedent->is_old_engine && (!pairing || pairing->newly_failing == 0))
    return {Verdict::known, "it fails only where the old engine was not judged"};
  if (!may_be_rare_and_old(result)) return new_failure(result);
  return {Verdict::known, "not listed as known, but too rare a failure to show that the engine has changed"};
}

std::vector<std::string> missing_regimes(const Result& result) {
  std::vector<std::string> missing;
  for (const std::string& regime : result.required_regimes) {
    if (!result.tally.regimes.contains(regime)) missing.push_back(regime);
  }
  return missing;
}

// The missing regimes that the ranges rule out, or with `ruled_out` false, the others.
std::vector<std::string> missing_regimes(const Result& result, bool ruled_out) {
  std::vector<std::string> missing = missing_regimes(result);
  std::erase_if(missing, [&](const std::string& regime) {
    return (std::ranges::count(result.regimes_out_of_range, regime) > 0) != ruled_out;
  });
  return missing;
}

// A law's first regime is what it is about. Without it, or with hardly a trial that fits, it says nothing.
std::optional<Decision> outside_the_ranges(const Result& result) {
  const Tally& tally = result.tally;
  const auto out_of_range = [](const std::string& why) {
    return Decision{Verdict::unsupported, "out of range: " + why, true};
  };
  if (2 * tally.out_of_range.count > trials_in(tally) && (tally.judged == 0 || is_handful(tally)))
    return out_of_range(commonest_reason(tally.out_of_range));
  const std::vector<std::string> ruled_out = missing_regimes(result, true);
  if (ruled_out.empty() || ruled_out.front() != result.required_regimes.front()) return std::nullopt;
  return out_of_range(fmt::format("no scene within the profile reaches: {}", fmt::join(ruled_out, ", ")));
}

// Why a result without failures is still no pass.
std::optional<Decision> too_little_judged(const Result& result) {
  const Tally& tally = result.tally;
  if (!result.complete) return Decision{Verdict::undecided, "interrupted before the last trial"};
  if (std::optional<Decision> outside = outside_the_ranges(result)) return outside;
  if (tally.judged == 0) {
    if (tally.undecided.count > 0) return Decision{Verdict::undecided, commonest_reason(tally.undecided)};
    if (tally.unsupported.count > 0)
      return Decision{Verdict::unsupported, commonest_reason(tally.unsupported)};
    return Decision{Verdict::undecided, "no trial was run"};
  }
  if (is_handful(tally))
    return Decision{Verdict::undecided,
                    fmt::format("only {} of {} trials were judged", tally.judged, trials_in(tally))};
  const std::vector<std::string> missing = missing_regimes(result, false);
  if (missing.empty()) return std::nullopt;
  return Decision{Verdict::undecided, fmt::format("no judged trial reached: {}", fmt::join(missing, ", "))};
}

// Whether a run without failures shows that the known failure is gone, and did not merely miss it.
bool shows_fix(const Result& result, const std::optional<Pairing>& pairing) {
  if (result.precedent && result.precedent->judges_more_loosely) return false;
  if (result.kind == Kind::case_file) return !pairing || pairing->steadily_better > 0;
  const bool is_overdue = none_is_too_few(result.tally.judged, result.baseline->min_share);
  if (!pairing) return is_overdue || (result.precedent && result.precedent->repeats_fitted_run);
  const std::string& before = result.precedent->marks;
  const std::string& now = result.tally.marks;
  bool ran_all = true;
  for (std::size_t trial = 0; trial < before.size(); ++trial) {
    if (!is_failing_mark(before[trial])) continue;
    const char mark = trial < now.size() ? now[trial] : not_run_mark;
    if (mark == unjudged_mark) return false;
    ran_all = ran_all && mark != not_run_mark;
  }
  return pairing->steadily_better > 0 && (ran_all || is_overdue);
}

std::string what_a_pass_leaves_out(const Result& result) {
  std::vector<std::string> remarks;
  if (const std::vector<std::string> ruled_out = missing_regimes(result, true); !ruled_out.empty())
    remarks.push_back(fmt::format("the profile leaves out: {}", fmt::join(ruled_out, ", ")));
  if (!result.shapes_lacked.empty())
    remarks.push_back(
        fmt::format("not tried, as the engine lacks them: {}", fmt::join(result.shapes_lacked, ", ")));
  return fmt::format("{}", fmt::join(remarks, "; "));
}

Decision decide(const Result& result) {
  const Tally& tally = result.tally;
  if (!result.gated) return {Verdict::undecided, "not yet gated: it is newer than the baseline"};
  const std::optional<Pairing> pairing = pair_trials(result);
  Decision failures = tally.failed > 0 ? weigh_failures(result, pairing) : Decision{Verdict::pass, ""};
  if (failures.verdict == Verdict::fail) return failures;
  if (tally.errors.count > 0)
    return {Verdict::error,
            tally.crashes.empty() ? commonest_reason(tally.errors) : tally.crashes.front().reason};
  if (failures.verdict == Verdict::known) return failures;
  if (const std::optional<Decision> declined = too_little_judged(result)) return *declined;
  if (!result.baseline) return {Verdict::pass, what_a_pass_leaves_out(result)};
  if (shows_fix(result, pairing)) return {Verdict::fixed, ""};
  return {Verdict::pass, "its known failure did not show, which may be chance"};
}

}  // namespace

void conclude(Result& result) {
  Decision decision = decide(result);
  result.verdict = decision.verdict;
  result.out_of_range = decision.out_of_range;
  result.note = std::move(decision.note);
  result.lost = lost_coverage(result);
  result.stale = result.precedent && result.precedent->ratchet && has_improved(result);
}

bool has_improved(const Result& result) {
  if (result.verdict != Verdict::known || !result.baseline) return result.verdict == Verdict::fixed;
  if (result.precedent && result.precedent->judges_more_loosely) return false;
  if (const std::optional<Pairing> pairing = pair_trials(result))
    return is_improvement(*pairing, result.kind);
  // On other trials: the law holds far more often than it would if it failed even half as often as it did.
  const Tally& tally = result.tally;
  return too_many(tally.judged - tally.failed, tally.judged, 1 - result.baseline->min_share / 2);
}

int exit_status(const Record& record) {
  const auto any = [&](auto holds) { return std::ranges::any_of(record.results, holds); };
  if (any([](const Result& result) { return result.verdict == Verdict::fail || result.stale; })) return 1;
  const auto falls_short = [](const Result& result) {
    return result.tally.errors.count > 0 || !result.complete || !result.lost.empty();
  };
  if (any(falls_short) || was_interrupted(record)) return 3;
  // An engine of which too little could be judged must not hide behind another that passed.
  const auto was_judged = [&](const EngineRecord& engine) {
    return any([&](const Result& result) {
             return result.engine == engine.spec && is_decided(result.verdict);
           }) &&
           coverage_gaps(record, engine).empty();
  };
  return !record.engines.empty() && std::ranges::all_of(record.engines, was_judged) ? 0 : 3;
}

}  // namespace slipcheck
