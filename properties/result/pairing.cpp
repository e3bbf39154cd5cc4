#include "properties/result/pairing.hpp"

#include <algorithm>
#include <tuple>

#include "properties/result/band.hpp"
#include "properties/result/chance.hpp"
#include "properties/result/marks.hpp"

namespace slipcheck {
namespace {

bool is_steady(const Tally& tally, std::int64_t trial) {
  return !std::ranges::binary_search(tally.erratic, trial);
}

// The trials for which `holds(mark before, mark now)`.
template <class Holds>
std::vector<std::int64_t> trials_where(const Result& result, Holds holds) {
  std::vector<std::int64_t> trials;
  if (!result.precedent || !result.precedent->same_trials) return trials;
  const std::string& before = result.precedent->marks;
  const std::string& now = result.tally.marks;
  for (std::int64_t trial = 0; trial < std::min(std::ssize(before), std::ssize(now)); ++trial) {
    if (holds(before[trial], now[trial])) trials.push_back(trial);
  }
  return trials;
}

Pairing pair_law(const Result& result) {
  const Tally& tally = result.tally;
  const auto was_judged = [](char before, char now) { return is_judged_mark(before) && now != not_run_mark; };
  const auto is_dropped = [](char before, char now) {
    return is_judged_mark(before) && now == unjudged_mark;
  };
  const auto fails_anew = [](char before, char now) {
    return is_judged_mark(before) && !is_failing_mark(before) && is_failing_mark(now);
  };
  Pairing pairing{.judged_before = std::ssize(trials_where(result, was_judged)),
                  .dropped = std::ssize(trials_where(result, is_dropped)),
                  .newly_failing = std::ssize(trials_where(result, fails_anew))};
  char worst = mark_of(0);
  for (const std::int64_t trial : worse_trials(result)) {
    ++pairing.worse;
    if (!is_steady(tally, trial)) continue;
    ++pairing.steadily_worse;
    worst = std::ranges::max(worst, tally.marks[trial], {}, level_of);
  }
  pairing.has_new_worst = pairing.steadily_worse > 0 && is_new_worst(*result.precedent, worst);
  for (const std::int64_t trial : better_trials(result)) {
    ++pairing.better;
    if (is_steady(tally, trial)) ++pairing.steadily_better;
  }
  return pairing;
}

Pairing pair_case(const Result& result) {
  if (result.tally.judged == 0) return {.judged_before = 1, .dropped = 1};
  const std::optional<KnownFailure>& band = result.baseline;
  const bool worse = result.tally.failed > 0 && (!band || !growth(result, *band).empty());
  const bool better = band && has_shrunk(result, *band);
  const bool steady = is_steady(result.tally, 0);
  return {.judged_before = 1,
          .newly_failing = worse && !band ? 1 : 0,
          .worse = worse ? 1 : 0,
          .better = better ? 1 : 0,
          .steadily_worse = worse && steady ? 1 : 0,
          .steadily_better = better && steady ? 1 : 0,
          .has_new_worst = worse && steady};
}

}  // namespace

std::optional<Pairing> pair_trials(const Result& result) {
  if (!result.precedent || !result.precedent->same_trials) return std::nullopt;
  return result.kind == Kind::law ? pair_law(result) : pair_case(result);
}

bool is_regression(const Pairing& pairing) {
  // A fault that comes and goes makes only erratic trials worse. Luck would make as many better.
  const bool is_lopsided = pairing.worse > 0 && too_many(pairing.worse, pairing.worse + pairing.better, 0.5);
  return pairing.has_new_worst || pairing.steadily_worse >= telling_trials || is_lopsided;
}

bool is_improvement(const Pairing& pairing, Kind kind) {
  if (kind == Kind::case_file) return pairing.steadily_better > 0;
  // A trial that failed by rare bad luck passes every rerun, so reruns cannot expose it. But luck makes as
  // many trials worse as better.
  return pairing.steadily_better >= telling_trials && pairing.better > 2 * pairing.worse;
}

std::vector<std::int64_t> worse_trials(const Result& result) {
  std::vector<std::int64_t> trials = trials_where(result, is_worse);
  std::ranges::sort(trials, {}, [&](std::int64_t trial) {
    const bool is_marginal = level_of(result.tally.marks[trial]) <= level_of(mark_of(clear_ratio));
    return std::tuple(is_failing_mark(result.precedent->marks[trial]), is_marginal, trial);
  });
  return trials;
}

std::vector<std::int64_t> better_trials(const Result& result) {
  return trials_where(result, [](char before, char now) { return is_worse(now, before); });
}

bool is_new_worst(const Precedent& precedent, char mark) {
  return std::ranges::all_of(precedent.marks,
                             [&](char before) { return !is_failing_mark(before) || is_worse(before, mark); });
}

}  // namespace slipcheck
