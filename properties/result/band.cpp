#include "properties/result/band.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/text/text.hpp"
#include "properties/result/chance.hpp"

namespace slipcheck {
namespace {

constexpr const char* other_checks = "other";

// Another compiler or CPU moves a case's error a little.
constexpr double case_margin = 1.25;

// To three significant digits, so that a baseline reads well. `round` is floor or ceil.
double rounded(double value, double (*round)(double)) {
  if (value <= 0) return 0;
  const double unit = std::pow(10, std::floor(std::log10(value)) - 2);
  const double whole = round(value / unit) * unit;
  return std::min(parse_number(fmt::format("{:.3g}", whole)).value_or(whole), unbounded_ratio);
}

double round_up(double value) { return rounded(value, std::ceil); }

std::string growth_of_checks(const Result& result, const KnownFailure& band) {
  for (const auto& [check, ratio] : checks_of(result)) {
    const auto limit = band.max_by_check.find(check);
    if (limit == band.max_by_check.end() && ratio > 1)
      return fmt::format("{} used to hold, and is now off by {:.4g} times its allowance", check, ratio);
    if (limit != band.max_by_check.end() && ratio > limit->second) {
      return fmt::format("grew: {} is off by {:.4g} times its allowance, and its limit is {:g}", check, ratio,
                         limit->second);
    }
  }
  return "";
}

}  // namespace

std::map<std::string, double> checks_of(const Result& result) {
  std::map<std::string, double> checks;
  std::map<std::string, int> uses;
  for (const Measure& measure : result.expectations) {
    const int use = ++uses[measure.quantity];
    const double ratio = measure.ratio() < unbounded_ratio ? measure.ratio() : unbounded_ratio;
    checks[use == 1 ? measure.quantity : fmt::format("{} #{}", measure.quantity, use)] = ratio;
  }
  // The expectations are trial 0 of a case, if they were reached.
  for (const Sample& sample : result.tally.samples) {
    if (sample.trial > 0 || result.expectations.empty())
      checks[other_checks] = std::max(checks[other_checks], sample.ratio);
  }
  return checks;
}

KnownFailure fit_band(const Result& result, bool independent) {
  const Tally& tally = result.tally;
  if (result.kind == Kind::case_file) {
    KnownFailure band;
    for (const auto& [check, ratio] : checks_of(result)) {
      if (ratio > 1) band.max_by_check[check] = round_up(case_margin * ratio);
    }
    return band;
  }
  // On real engines the worst of a few hundred trials differs up to a thousandfold between seeds, so it
  // can only show an explosion. A climb comes much closer to the true worst.
  if (!independent) return {.max_worst = round_up(30 * tally.ratios.worst)};
  const double share = share_of(tally.failed, tally.judged);
  return {.max_share = std::min(1.0, round_up(upper_share(share, tally.judged))),
          .max_typical = round_up(1.25 * tally.ratios.above(1).quantile(upper_share(0.5, tally.failed))),
          .max_worst = round_up(1000 * tally.ratios.worst),
          .min_share = rounded(lower_share(share, tally.judged), std::floor)};
}

std::string growth(const Result& result, const KnownFailure& band) {
  const Tally& tally = result.tally;
  if (tally.ratios.worst > band.max_worst) {
    return fmt::format(
        "grew: the worst error is {:.4g} times its allowance, and the baseline's limit is {:g}",
        tally.ratios.worst, band.max_worst);
  }
  if (!band.max_by_check.empty()) return growth_of_checks(result, band);
  if (too_many(tally.failed, tally.judged, band.max_share)) {
    return fmt::format("grew: {} of {} trials fail, and max_share is {:g}", tally.failed, tally.judged,
                       band.max_share);
  }
  if (too_many(tally.ratios.above(std::max(1.0, band.max_typical)).count(), tally.failed, 0.5)) {
    return fmt::format("grew: the typical failure is {:.4g} times its allowance, and max_typical is {:g}",
                       tally.ratios.above(1).quantile(0.5), band.max_typical);
  }
  return "";
}

std::string vanished_check(const Result& result, const KnownFailure& band) {
  // An impossible state is `other`, and hides the expectations.
  if (result.tally.judged == 0 || (result.expectations.empty() && result.tally.failed > 0)) return "";
  const std::map<std::string, double> checks = checks_of(result);
  for (const auto& [check, limit] : band.max_by_check) {
    if (check != other_checks && !checks.contains(check)) return check;
  }
  return "";
}

bool has_shrunk(const Result& result, const KnownFailure& band) {
  const auto is_far_below = [](double ratio, double limit) {
    return ratio <= 1 || (limit < unbounded_ratio && 2 * ratio < limit / case_margin);
  };
  if (band.max_by_check.empty()) return is_far_below(result.tally.ratios.worst, band.max_worst);
  const std::map<std::string, double> checks = checks_of(result);
  return std::ranges::any_of(band.max_by_check, [&](const auto& limit) {
    return checks.contains(limit.first) ? is_far_below(checks.at(limit.first), limit.second)
                                        : limit.first == other_checks;
  });
}

}  // namespace slipcheck
