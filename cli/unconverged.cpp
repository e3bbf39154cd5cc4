#include "cli/unconverged.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace slipcheck::cli {
namespace {

// Ten times the most that the float solver's direct method settles for, so that rounding alone never warns.
constexpr double converged_residual = 1e-4;

struct StepRange {
  int first = 0, last = 0;
};

std::string text_of(const StepRange& range) {
  return range.first == range.last ? std::to_string(range.first)
                                   : fmt::format("{} to {}", range.first, range.last);
}

std::string text_of(std::span<const StepRange> ranges) {
  constexpr std::size_t most_named = 4;
  std::string text = ranges.front().first == ranges.back().last ? "step " : "steps ";
  for (std::size_t i = 0; i < std::min(ranges.size(), most_named); ++i)
    text += (i == 0 ? "" : ", ") + text_of(ranges[i]);
  if (ranges.size() > most_named) text += fmt::format(" and others up to {}", ranges.back().last);
  return text;
}

const char* advice_for(const ConfiguredEngine& engine) {
  if (!engine.options) return "Try more of the engine's iterations, or a smaller dt.";
  if (engine.options->iterations > 0)
    return "Try a larger count or a smaller dt, or iterations=auto if few bodies touch.";
  return "If many bodies touch, try a count such as iterations=10000, or a smaller dt. If few do, the step "
         "may have no solution, as when a body is crushed: try --engine reference.";
}

}  // namespace

std::optional<std::string> unconverged_warning(std::span<const double> residuals, int every, int steps,
                                               const ConfiguredEngine& engine) {
  const auto steps_of = [&](int frame) {
    return StepRange{frame * every + 1, std::min((frame + 1) * every, steps)};
  };
  std::vector<StepRange> ranges;
  int count = 0;
  int worst = 0;
  for (int frame = 0; frame < std::ssize(residuals); ++frame) {
    if (residuals[frame] <= converged_residual) continue;
    if (count++ == 0 || residuals[frame] > residuals[worst]) worst = frame;
    const StepRange range = steps_of(frame);
    if (ranges.empty() || ranges.back().last + 1 < range.first) ranges.push_back(range);
    ranges.back().last = range.last;
  }
  if (count == 0) return std::nullopt;
  const StepRange at = steps_of(worst);
  return fmt::format(
      "warning: {}{} of {} steps ended unconverged, {} {}. The worst residual is {:.2g}, in {}; up to {} "
      "counts as converged. {}",
      every > 1 ? "at least " : "", count, steps, every > 1 ? "within" : "namely", text_of(ranges),
      residuals[worst], text_of({&at, 1}), converged_residual, advice_for(engine));
}

}  // namespace slipcheck::cli
