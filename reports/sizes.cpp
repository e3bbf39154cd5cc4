#include "reports/sizes.hpp"

#include <fmt/format.h>

#include <cmath>

#include "properties/result/finding_words.hpp"
#include "reports/wording.hpp"

namespace slipcheck::reports {
namespace {

std::string absolute_error_text(const Measure& measure) {
  if (measure.unit == "m") return length_text(measure.error);
  return joined({two_digits(measure.error), measure.unit}, " ");
}

}  // namespace

bool has_values(const Measure& measure) {
  return std::isfinite(measure.measured) && measure.error < unbounded_ratio;
}

std::optional<double> share_of_effect(const Measure& measure) {
  constexpr double largest_share = 9.99;
  const std::optional<double> share = share_of(measure);
  return share && *share < largest_share ? share : std::nullopt;
}

std::string short_error_text(const Measure& measure) {
  if (!has_values(measure)) return "∞";
  const std::optional<double> share = share_of_effect(measure);
  return share ? percent_text(*share) : absolute_error_text(measure);
}

std::string error_text(const Measure& measure) {
  const std::optional<double> share = share_of_effect(measure);
  if (!has_values(measure) || !share) return short_error_text(measure);
  return fmt::format("{} ({})", absolute_error_text(measure), percent_text(*share));
}

const Example* worst_trial(const Result& result) {
  for (const Failure& failure : result.tally.failures) {
    if (failure.worst.ratio >= result.tally.ratios.worst) return &failure.worst;
  }
  return nullptr;
}

std::string worst_text(const Result& result) {
  if (result.tally.judged == 0) return "";
  const Example* worst = worst_trial(result);
  return worst != nullptr ? short_error_text(worst->measure) : ratio_text(result.tally.ratios.worst) + " ×";
}

}  // namespace slipcheck::reports
