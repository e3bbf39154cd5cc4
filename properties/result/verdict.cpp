#include "properties/result/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/text/text.hpp"

namespace slipcheck {
namespace {

// Whether `hits` in `trials` are too many for chance, if each has probability `share`. Chernoff's bound
// puts the chance of a false yes below 1e-3, and in fact it is near 1e-4.
bool too_many(std::int64_t hits, std::int64_t trials, double share) {
  const double seen = static_cast<double>(hits) / static_cast<double>(trials);
  if (seen <= share) return false;
  const double rest = seen < 1 ? (1 - seen) * std::log((1 - seen) / (1 - share)) : 0;
  return static_cast<double>(trials) * (seen * std::log(seen / share) + rest) > std::log(1e3);
}

// The upper end of Wilson's interval, at two standard deviations, for a share seen in `trials`.
double upper_share(double seen, std::int64_t trials) {
  const double spread = 4 / static_cast<double>(trials);
  const double margin = std::sqrt(spread * (seen * (1 - seen) + spread / 4));
  return std::min(1.0, (seen + spread / 2 + margin) / (1 + spread));
}

// How the failure has left its band, or nothing.
std::string growth(const Tally& tally, const KnownFailure& band) {
  if (tally.ratios.worst > band.max_worst) {
    return fmt::format(
        "grew: the worst error is {:.3g} times its allowance, and the baseline's limit is {:g}",
        tally.ratios.worst, band.max_worst);
  }
  if (too_many(tally.failed, tally.judged, band.max_share)) {
    return fmt::format("grew: {} of {} trials fail, and max_share is {:g}", tally.failed, tally.judged,
                       band.max_share);
  }
  if (too_many(tally.ratios.above(std::max(1.0, band.max_typical)).count(), tally.failed, 0.5)) {
    return fmt::format("grew: the typical failure is {:.3g} times its allowance, and max_typical is {:g}",
                       tally.ratios.above(1).quantile(0.5), band.max_typical);
  }
  return "";
}

std::vector<std::string> missing_regimes(const Result& result) {
  std::vector<std::string> missing;
  for (const std::string& regime : result.required_regimes) {
    if (!result.tally.regimes.contains(regime)) missing.push_back(regime);
  }
  return missing;
}

std::pair<Verdict, std::string> decide(const Result& result) {
  const Tally& tally = result.tally;
  if (tally.failed > 0 && !result.baseline) {
    const bool is_set_up = result.kind == Kind::law && result.name == "free-flight";
    return {Verdict::fail, is_set_up ? "look at the adapter's settings first (damping, sleep, speed caps, "
                                       "inertia): whatever breaks this law may break the others too"
                                     : ""};
  }
  if (tally.failed > 0) {
    if (std::string grew = growth(tally, *result.baseline); !grew.empty()) return {Verdict::fail, grew};
  }
  if (tally.errors.count > 0) {
    return {Verdict::error,
            tally.crashes.empty() ? commonest_reason(tally.errors) : tally.crashes.front().reason};
  }
  if (tally.failed > 0) return {Verdict::known, ""};
  if (!result.complete) return {Verdict::undecided, "interrupted before the last trial"};
  if (tally.judged == 0) {
    if (tally.undecided.count > 0) return {Verdict::undecided, commonest_reason(tally.undecided)};
    if (tally.unsupported.count > 0) return {Verdict::unsupported, commonest_reason(tally.unsupported)};
    return {Verdict::undecided, "no trial was run"};
  }
  if (const std::vector<std::string> missing = missing_regimes(result); !missing.empty()) {
    return {Verdict::undecided, fmt::format("no judged trial reached: {}", fmt::join(missing, ", "))};
  }
  if (!result.baseline) return {Verdict::pass, ""};
  const bool is_rare =
      result.kind == Kind::law && result.baseline->max_share * static_cast<double>(tally.judged) < 10;
  return {Verdict::fixed, is_rare ? "the known failure is so rare that these trials may have missed it" : ""};
}

// To three significant digits, so that a baseline reads well.
double round_up(double value) {
  const double unit = std::pow(10, std::floor(std::log10(value)) - 2);
  const double rounded = std::ceil(value / unit) * unit;
  return std::min(parse_number(fmt::format("{:.3g}", rounded)).value_or(rounded), unbounded_ratio);
}

}  // namespace

std::string commonest_reason(const Unjudged& trials) {
  const auto most =
      std::ranges::max_element(trials.reasons, {}, [](const auto& entry) { return entry.second; });
  return most == trials.reasons.end() ? "" : most->first;
}

void conclude(Result& result) { std::tie(result.verdict, result.note) = decide(result); }

double max_worst_on_same_trials(const Result& result) {
  // Another compiler or CPU may move a case's error a little, and that of a chaotic trial more.
  return round_up((result.kind == Kind::case_file ? 1.25 : 1.5) * result.tally.ratios.worst);
}

KnownFailure fit_band(const Result& result, bool independent) {
  const Tally& tally = result.tally;
  if (result.kind == Kind::case_file) return {.max_worst = max_worst_on_same_trials(result)};
  // On real engines the worst of a few hundred trials differs up to a thousandfold between seeds, so it
  // can only show an explosion. A climb comes much closer to the true worst.
  if (!independent) return {.max_worst = round_up(30 * tally.ratios.worst)};
  const double share = static_cast<double>(tally.failed) / static_cast<double>(tally.judged);
  return {.max_share = std::min(1.0, round_up(upper_share(share, tally.judged))),
          .max_typical = round_up(1.25 * tally.ratios.above(1).quantile(upper_share(0.5, tally.failed))),
          .max_worst = round_up(1000 * tally.ratios.worst)};
}

}  // namespace slipcheck
