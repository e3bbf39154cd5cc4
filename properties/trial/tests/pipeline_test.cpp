#include "properties/trial/pipeline.hpp"

#include <gtest/gtest.h>

#include "properties/result/tally.hpp"
#include "properties/tests/coasting.hpp"
#include "properties/trial/count.hpp"

namespace slipcheck {
namespace {

using toy::coasting;

std::vector<TrialRecord> first_batch(const toy::Tamper& tamper, const Law& law = coasting()) {
  EngineInstance instance(toy::target(tamper).make);
  return run_trials(law, 1, batch_from(0, batch_size), instance, {});
}

TEST(Pipeline, MakesOneRecordOfATrialByEveryWayIn) {
  EngineInstance instance(toy::target(toy::drag(0.01, 0)).make);
  const TrialRecord in_batch = run_trials(coasting(), 7, batch_from(1, 40, 3), instance, {}).at(2);
  ASSERT_EQ(in_batch.index, 7);
  ASSERT_TRUE(in_batch.judgement.failed());
  const std::vector<std::int64_t> index{in_batch.index};
  for (const TrialRecord& other : {run_trials(coasting(), 7, index, instance, {}).at(0),
                                   run_recipes(coasting(), {{.recipe = in_batch.recipe}}, instance, {}).at(0),
                                   run_trial(coasting(), in_batch.trial.value(), instance, {})}) {
    EXPECT_EQ(other.trial, in_batch.trial);
    EXPECT_EQ(other.judgement.ratio, in_batch.judgement.ratio);
    EXPECT_EQ(other.judgement.run, in_batch.judgement.run);
  }
}

TEST(Pipeline, TellsAnEngineThatWasGivenUpByItsFlagAndNotByItsWords) {
  const auto answering = [](const Outcome& answer) {
    return first_batch([&](const Scene& /*scene*/, Outcome& outcome) { outcome = answer; });
  };
  const auto crashed = answering({.status = Outcome::Status::error, .reason = "not run: no licence"});
  EXPECT_EQ(crashed[0].judgement.status, TrialStatus::error);
  EXPECT_FALSE(tally_of(coasting(), crashed, {}).crashes.empty());

  const auto skipped = answering({.status = Outcome::Status::error, .reason = "gone", .not_run = true});
  EXPECT_EQ(skipped[0].judgement.status, TrialStatus::not_run);
  const Tally tally = tally_of(coasting(), skipped, {});
  EXPECT_EQ(tally.errors.count, batch_size);
  EXPECT_TRUE(tally.crashes.empty());
}

// Every trial fails, with a measure that `describe` completes.
Law failing_law(const std::function<void(Measure&)>& describe) {
  Law law = coasting();
  law.measure = [describe](const Trial& trial, std::span<const Trajectory>, const Judging&) {
    Measure measure{.error = 2, .allowance = 1, .quantity = "speed", .driver = trial.scene.bodies[0].mass};
    describe(measure);
    return measure;
  };
  return law;
}

std::size_t groups_of(const Law& law) { return tally_of(law, first_batch({}, law), {}).failures.size(); }

TEST(Groups, FollowTheMechanismOrElseTheQuantityWhateverTheWords) {
  const auto weight = [](const Measure& measure) { return measure.driver > 10 ? "heavy" : "light"; };
  EXPECT_EQ(groups_of(failing_law([&](Measure& measure) {
              measure.cause = weight(measure);
              measure.mechanism = "one";
            })),
            1);
  EXPECT_EQ(groups_of(failing_law([&](Measure& measure) { measure.mechanism = weight(measure); })), 2);
  // Names that differ only in a digit are still two.
  EXPECT_EQ(
      groups_of(failing_law([](Measure& measure) { measure.quantity = measure.driver > 10 ? "I1" : "I2"; })),
      2);
}

TEST(Groups, OfALawThatGivesOnlyCausesAreThoseOfTheFirstRelease) {
  const Law older = failing_law([](Measure& measure) {
    measure.cause =
        (measure.driver > 10 ? "sank by " : "crept by ") + std::to_string(measure.driver - 5) + " mm";
  });
  EXPECT_EQ(groups_of(older), 2);
}

TEST(Groups, AreBoundedInAnyOrderIfALawNamesEachFailureAnew) {
  const Law law = failing_law([](Measure& measure) { measure.quantity = std::to_string(measure.driver); });
  EngineInstance instance(toy::target().make);
  const auto counts = [&](const std::vector<std::int64_t>& firsts) {
    Tally tally;
    for (const std::int64_t first : firsts)
      merge(tally, tally_of(law, run_trials(law, 1, batch_from(first, 64), instance, {}), {}));
    std::map<std::string, std::pair<std::int64_t, std::int64_t>> by_group;
    std::int64_t trials = 0;
    for (const Failure& failure : tally.failures) {
      by_group[failure.group] = {failure.trials, failure.simplest.trial};
      trials += failure.trials;
    }
    EXPECT_EQ(trials, 64);
    return by_group;
  };
  EXPECT_EQ(counts({0, 16, 32, 48}).size(), most_named_groups + 1);
  EXPECT_EQ(counts({0, 16, 32, 48}), counts({48, 16, 0, 32}));
}

}  // namespace
}  // namespace slipcheck
