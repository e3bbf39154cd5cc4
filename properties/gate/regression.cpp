#include "properties/gate/regression.hpp"

#include <algorithm>

#include "properties/result/marks.hpp"
#include "properties/result/pairing.hpp"
#include "properties/result/tally.hpp"
#include "properties/shrink/counterexample.hpp"
#include "properties/trial/count.hpp"

namespace slipcheck {
namespace {

// Without the old engine there is no telling what it did with a simpler scene, and the shrinker could drift
// to a failure that it had too. A regression of some percent keeps its sign and its size, so that is asked
// for.
bool looks_alike(const Judgement& first, const Judgement& simpler) {
  const auto is_too_high = [](const Measure& measure) { return measure.measured > measure.expected; };
  return is_too_high(first.measure) == is_too_high(simpler.measure) && simpler.ratio < 2 * first.ratio &&
         first.ratio < 2 * simpler.ratio;
}

}  // namespace

void show_regression(const Law& law, Result& result, EngineInstance& instance, const Settings& settings) {
  std::vector<std::int64_t> worse = worse_trials(result);
  const std::vector<std::int64_t>& erratic = result.tally.erratic;
  const auto count = std::ssize(worse);
  std::erase_if(
      worse, [&](std::int64_t trial) { return std::binary_search(erratic.begin(), erratic.end(), trial); });
  if (worse.empty()) return;
  const TrialRecord record =
      run_trials(law, settings.seed, std::span(worse).first(1), instance, settings.judging)[0];
  if (!record.judgement.failed()) return;  // an engine that is not deterministic
  const bool used_to_pass = !is_failing_mark(result.precedent->marks[record.index]);
  const Example example = example_of(law, record, settings.judging);
  Failure failure{.group = regression_group,
                  .trials = count,
                  .marginal = !used_to_pass,
                  .simplest = example,
                  .worst = example};

  std::optional<EngineInstance> old;
  if (settings.old_engine) old.emplace(settings.old_engine);
  const auto is_same_regression = [&](const TrialRecord& simpler) {
    if (!old) return looks_alike(record.judgement, simpler.judgement);
    const Judgement before = run_trial(law, *simpler.trial, *old, settings.judging).judgement;
    return before.judged() && !(used_to_pass && before.failed()) &&
           simpler.judgement.ratio > 2 * before.ratio;
  };
  make_counterexample(law, record.recipe, instance, settings, failure, is_same_regression);
  add_failure(result.tally, std::move(failure));
}

}  // namespace slipcheck
