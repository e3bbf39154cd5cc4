#include "accuracy/studies/studies.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace slipcheck {
namespace {

std::vector<Study> studies_of(const ContactModel& model) {
  return run_studies({[=] { return make_float_engine(model); }, model, SolverOptions{}});
}

const Study& named(const std::vector<Study>& studies, const std::string& name) {
  const auto study = std::ranges::find(studies, name, &Study::name);
  if (study == studies.end()) throw std::runtime_error("no study " + name);
  if (study->series.empty()) throw std::runtime_error(name + ": " + study->finding);
  return *study;
}

const std::vector<Study>& of_default_model() {
  static const std::vector<Study> studies = studies_of({});
  return studies;
}

// The float solver, seen as any other engine, with `alter` applied to its outcomes.
class AlteredEngine : public Engine {
 public:
  AlteredEngine(std::vector<std::string> pairs, std::function<void(Outcome&)> alter)
      : pairs_(std::move(pairs)), alter_(std::move(alter)) {}
  EngineInfo info() const override { return {.name = "altered", .pairs = pairs_}; }
  Outcome run(const Scene& scene, const RunOptions& options) override {
    Outcome outcome = solver_->run(scene, options);
    alter_(outcome);
    return outcome;
  }

 private:
  std::unique_ptr<Engine> solver_ = make_float_engine();
  std::vector<std::string> pairs_;
  std::function<void(Outcome&)> alter_;
};

std::vector<Study> studies_of(const std::vector<std::string>& pairs,
                              const std::function<void(Outcome&)>& alter) {
  return run_studies({[&] { return std::make_unique<AlteredEngine>(pairs, alter); }});
}

TEST(Studies, EachHasFinitePointsLabelledAxesAndAFinding) {
  EXPECT_EQ(of_default_model().size(), 10U);
  for (const Study& study : of_default_model()) {
    SCOPED_TRACE(study.name + ": " + study.finding);
    EXPECT_FALSE(study.series.empty() || study.finding.empty() || study.y.label.empty());
    for (const StudySeries& series : study.series) {
      EXPECT_EQ(series.x.size(), series.y.size());
      for (const double y : series.y) EXPECT_TRUE(std::isfinite(y) && (y > 0 || !study.y.log));
    }
  }
}

// The last step of a slide is cut short, which the trapezoid sum misses by at most 1/41² of the distance.
TEST(Studies, TheConeIsACircleAndThePyramidHasCorners) {
  for (const double radius : named(of_default_model(), "friction-by-heading").series[0].y)
    EXPECT_NEAR(radius, 1, 1e-3);

  const std::vector<Study> pyramid = studies_of({.friction = FrictionModel::pyramid});
  const std::vector<double>& radii = named(pyramid, "friction-by-heading").series[0].y;
  EXPECT_NEAR(radii[0], 1, 1e-3);
  EXPECT_NEAR(radii[radii.size() / 8], std::numbers::sqrt2, 2e-3);
}

TEST(Studies, TheMidpointLeverArmFollowsItsClosedFormAndIsBlamedOnTheModel) {
  EXPECT_EQ(named(of_default_model(), "rolling-against-gap").finding, "Within 0.01 % at every gap.");

  const std::vector<Study> midpoint = studies_of({.lever_arm = LeverArm::midpoint});
  const Study& rolling = named(midpoint, "rolling-against-gap");
  for (std::size_t i = 0; i < rolling.series[0].y.size(); ++i) {
    EXPECT_NEAR(rolling.series[0].y[i], rolling.series[1].y[i], 0.01);
  }
  EXPECT_GT(rolling.series[0].y.back(), 2);

  const std::vector<StudySeries>& shares = named(midpoint, "error-budgets").series;
  EXPECT_GT(std::ranges::find(shares, "model", &StudySeries::name)->y.front(), 99);
  EXPECT_GT(std::ranges::find(shares, "time step", &StudySeries::name)->y.back(), 99);
}

TEST(Studies, TheStepIsOfFirstOrder) {
  const Study& study = named(of_default_model(), "error-against-step");
  EXPECT_TRUE(study.finding.starts_with("Order 1.0;")) << study.finding;
  EXPECT_NEAR(study.series[0].y.back() / study.series[1].y.back(), 1, 1e-3);
}

TEST(Studies, MoreIterationsHoldAStackBetter) {
  const std::vector<double>& errors = named(of_default_model(), "error-against-iterations").series[0].y;
  EXPECT_LT(errors.back(), errors.front() / 100);
}

TEST(Studies, SoftContactHopsAndTradesTheHopForCreep) {
  EXPECT_LT(std::ranges::max(named(of_default_model(), "rise-against-speed").series[0].y), 1e-3);
  const std::vector<Study> soft = studies_of({.contact = NormalModel::soft});
  EXPECT_GT(named(soft, "rise-against-speed").series[0].y.back(), 1);

  const StudySeries& trade = named(soft, "hop-against-creep").series[0];
  EXPECT_TRUE(std::ranges::is_sorted(trade.x));
  EXPECT_LT(trade.y.back(), trade.y.front());
}

// 1e-4 of a speed is 840 to 1,680 ULPs of a float, though the speed after the step may be the smaller.
TEST(Studies, UlpsTellRoundingFromASmallFault) {
  EXPECT_LT(named(of_default_model(), "error-in-ulps").series[0].x[50], 10);
  const std::vector<Study> faulty = studies_of({"plane-sphere"}, [](Outcome& outcome) {
    for (Frame& frame : outcome.trajectory.states) frame[1].velocity = 1.0001 * frame[1].velocity;
  });
  const double median = named(faulty, "error-in-ulps").series[0].x[50];
  EXPECT_TRUE(median > 100 && median < 1680) << median;
  EXPECT_NEAR(named(faulty, "error-over-time").series[0].y.front(), 1e-4, 2e-6);
}

TEST(Studies, AnEngineWithFewShapesGetsWhatItCanRunAndReasonsForTheRest) {
  const std::vector<Study> studies = studies_of({"box-sphere"}, [](Outcome&) {});
  EXPECT_EQ(named(studies, "rolling-against-gap").finding, "Within 0.01 % at every gap.");
  EXPECT_TRUE(studies.front().series.empty());
  EXPECT_TRUE(studies.front().finding.starts_with("Not measured; unsupported")) << studies.front().finding;
}

TEST(Studies, StopAtTheFirstEngineError) {
  int scenes = 0;
  const std::vector<Study> studies = studies_of({"box-plane"}, [&](Outcome& outcome) {
    ++scenes;
    outcome = {.status = Outcome::Status::error, .reason = "it hung"};
  });
  EXPECT_EQ(scenes, 1);
  ASSERT_EQ(studies.size(), 1U);
  EXPECT_EQ(studies[0].finding, "Not measured; engine error: it hung");
}

}  // namespace
}  // namespace slipcheck
