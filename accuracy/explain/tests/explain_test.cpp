#include "accuracy/explain/explain.hpp"

#include <gtest/gtest.h>

#include <limits>

#include "accuracy/explain/format.hpp"
#include "io/case_file.hpp"

namespace slipcheck {
namespace {

void expect_says(const std::string& text, const std::string& words) {
  EXPECT_NE(text.find(words), std::string::npos) << text;
}

Case catalogued(const std::string& name) {
  return read_case(SLIPCHECK_SOURCE_DIR "/cases/" + name + ".toml");
}

void expect_shares_add_up(const ErrorBudget& budget) {
  const double sum = budget.rounding.value_or(0) + budget.iteration.value_or(0) + budget.model.value_or(0) +
                     budget.time_step.value_or(0) + budget.unseparated.value_or(0);
  EXPECT_NEAR(sum, budget.total, 1e-14);
}

TEST(Explain, BlamesTheModelForAMidpointLeverArm) {
  const ContactModel midpoint{.lever_arm = LeverArm::midpoint};
  const Case explained = catalogued("bouncing-sphere");
  for (const Explanation& result :
       {explain_float(explained, midpoint, {}), explain_reference(explained, midpoint)}) {
    const ErrorBudget& budget = result.budgets.at(0);
    EXPECT_NEAR(budget.total, 1.4503 - 10.0 / 7, 2e-4);
    EXPECT_NEAR(budget.model.value() / budget.total, 1, 0.01);
    expect_shares_add_up(budget);
    expect_says(result.conclusion, "from the contact model");
  }
}

TEST(Explain, BlamesIterationForAStackOnTwoSweeps) {
  const Explanation result = explain_float(catalogued("stack-of-five"), {}, {.iterations = 2});
  const ErrorBudget& budget = result.budgets.at(0);
  EXPECT_LT(budget.total, -1e-4);
  EXPECT_NEAR(budget.iteration.value() / budget.total, 1, 0.01);
  expect_says(result.conclusion, "from unconverged iteration");
}

// Semi-implicit Euler stops a slide from 3 m/s short by v h / 2.
constexpr double stopping_error = -3 * 0.005 / 2;

TEST(Explain, BlamesTheTimeStepForAStoppingDistance) {
  const Explanation result = explain_float(catalogued("stopping-distance"), {}, {});
  EXPECT_NEAR(result.budgets.at(0).time_step.value(), stopping_error, 2e-5);
  EXPECT_NEAR(result.budgets.at(0).total, stopping_error, 5e-5);
  expect_says(result.conclusion, "from the time step");
}

TEST(Explain, BlamesRoundingWhereTheStepIsExact) {
  expect_says(explain_float(catalogued("oblique-impact-grips"), {}, {}).conclusion, "from rounding");
}

TEST(Explain, FindsTheRightAnswerByRefinementWhenTheCaseGivesNone) {
  Case explained = catalogued("stopping-distance");
  explained.expectations.clear();
  explained.law = {"coulomb-slide", {}};
  const Explanation result = explain_float(explained, {}, {});
  ASSERT_EQ(result.budgets.size(), 3U);
  EXPECT_EQ(result.budgets[0].measure, "slab.position.x");
  EXPECT_NEAR(result.budgets[0].expected, 9 / 9.81, 5e-5);
  expect_says(result.conclusion, "from the time step");
  expect_says(format_table(result), "note: The law coulomb-slide");
}

TEST(Explain, SeparatesOnlyTheTimeStepOfAnotherEngine) {
  const Explanation result =
      explain_engine(catalogued("diagonal-slide"), *make_float_engine({.friction = FrictionModel::pyramid}));
  const ErrorBudget& budget = result.budgets.at(0);
  EXPECT_FALSE(budget.rounding || budget.iteration || budget.model);
  EXPECT_NEAR(budget.time_step.value(), stopping_error / std::sqrt(2), 2e-5);
  EXPECT_NEAR(budget.unseparated.value(), budget.expected * (std::sqrt(0.5) - 1), 1e-4);
  expect_shares_add_up(budget);
  expect_says(result.conclusion, "points at its contact model");
  expect_says(format_json(result), R"("rounding":null,"iteration":null,"model":null,"time_step":-0.005)");
}

TEST(Explain, NamesTheRerunThatCuresAnotherEngine) {
  const EngineVariant more{"iterations=auto", [] { return make_float_engine(); }};
  const Explanation result =
      explain_engine(catalogued("stack-of-five"), *make_float_engine({}, {.iterations = 2}), {more});
  expect_says(result.conclusion, "iterations=auto removes");
}

// The float engine, with its outcome spoilt afterwards.
class Spoilt : public Engine {
 public:
  explicit Spoilt(std::function<void(Outcome&)> spoil) : spoil_(std::move(spoil)) {}
  EngineInfo info() const override { return engine_->info(); }
  Outcome run(const Scene& scene, const RunOptions& options) override {
    Outcome outcome = engine_->run(scene, options);
    spoil_(outcome);
    return outcome;
  }

 private:
  std::function<void(Outcome&)> spoil_;
  std::unique_ptr<Engine> engine_ = make_float_engine();
};

TEST(Explain, GivesNoBudgetWithoutAFiniteTrajectory) {
  const Case explained = catalogued("stopping-distance");
  Spoilt crashing([](Outcome& outcome) { outcome = {Outcome::Status::error, {}, "it crashed"}; });
  const Explanation crashed = explain_engine(explained, crashing);
  EXPECT_TRUE(crashed.budgets.empty() && !crashed.violation);
  expect_says(format_table(crashed), "it crashed");

  Spoilt diverging([](Outcome& outcome) {
    outcome.trajectory.states.back()[1].position.x = std::numeric_limits<double>::infinity();
  });
  const Explanation diverged = explain_engine(explained, diverging);
  EXPECT_TRUE(diverged.budgets.empty() && diverged.violation);
}

}  // namespace
}  // namespace slipcheck
