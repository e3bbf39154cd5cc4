#include "properties/trial/settings.hpp"

namespace slipcheck {

Progress progress_of(const std::vector<Result>& results, const std::string& activity, double done) {
  Progress progress{.activity = activity, .done = done};
  for (const Result& result : results) {
    const Tally& tally = result.tally;
    progress.trials += tally.judged + tally.undecided.count + tally.unsupported.count + tally.errors.count;
    progress.failures += std::ssize(tally.failures);
  }
  return progress;
}

}  // namespace slipcheck
