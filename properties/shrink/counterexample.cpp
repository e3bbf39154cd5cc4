#include "properties/shrink/counterexample.hpp"

#include "properties/shrink/playback.hpp"
#include "properties/trial/count.hpp"
#include "properties/trial/saved_trial.hpp"

namespace slipcheck {

void make_counterexample(const Law& law, const Recipe& recipe, EngineInstance& instance,
                         const Settings& settings, Failure& failure, const ShrinkCondition& condition) {
  Example& example = failure.simplest;
  // An engine that is not deterministic may not fail twice. The example then stands as it was seen.
  if (std::optional<TrialRecord> shrunk =
          shrink(law, trial_of(example.saved), recipe, instance, settings, condition)) {
    shrunk->index = example.trial;
    example = example_of(law, *shrunk, settings.judging);
  }
  failure.playback = play_back(law, trial_of(example.saved), instance, settings);
}

}  // namespace slipcheck
