#include "accuracy/explain/conclusion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/text/text.hpp"

namespace slipcheck {
namespace {

std::string how_far_off(const ErrorBudget& budget) {
  std::string text = fmt::format("{}{}{} is off by {:+.3g} {}", printable(budget.measure),
                                 budget.when.empty() ? "" : " ", budget.when, budget.total, budget.unit);
  if (std::abs(budget.total) < std::abs(budget.expected)) {
    text += fmt::format(" ({:+.3g} %)", 100 * budget.total / std::abs(budget.expected));
  }
  if (budget.allowance && std::abs(budget.total) <= *budget.allowance) text += ", within its tolerance";
  return text;
}

// A change that removes half the error or more points at its cause. A first-order error falls to a
// quarter at dt/4.
std::string what_reruns_show(const ErrorBudget& budget) {
  if (budget.reruns.empty()) return "";
  const Rerun& best =
      *std::ranges::min_element(budget.reruns, {}, [](const Rerun& rerun) { return std::abs(rerun.error); });
  const double left = std::abs(best.error / budget.total);
  if (left <= 0.5) return fmt::format("; {} removes {:.0f} % of the error", best.change, 100 * (1 - left));
  return "; no rerun halves the error, which points at its contact model";
}

}  // namespace

std::string conclude(const ErrorBudget& budget) {
  // The five values are doubles, so a difference this small has no cause worth naming.
  const double negligible = 1e-13 * std::max(std::abs(budget.expected), budget.allowance.value_or(0));
  if (std::abs(budget.total) <= negligible) return "There is no error to explain, in double precision.";
  const auto size = [&](const Share& share) { return std::abs((budget.*share.member).value_or(0)); };
  const Share& largest = *std::ranges::max_element(shares, {}, size);
  // Shares of opposite sign cancel, so each is set against the sum of their sizes.
  double sum = 0;
  for (const Share& share : shares) sum += size(share);
  const bool cancel = sum > 2 * std::abs(budget.total);
  return fmt::format("{}: {:.1f} % of {} is from {}{}.", how_far_off(budget), 100 * size(largest) / sum,
                     cancel ? "the shares, which partly cancel," : "that", largest.cause,
                     largest.member == &ErrorBudget::unseparated ? what_reruns_show(budget) : "");
}

}  // namespace slipcheck
