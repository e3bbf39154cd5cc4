#include "accuracy/validate/validate.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>
#include <set>

#include "accuracy/validate/fit.hpp"
#include "accuracy/validate/plausibility.hpp"
#include "accuracy/validate/search.hpp"
#include "io/case_file.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck::validation {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using Status = TrialScore::Status;

constexpr double g = 9.81;
const Plan fit_friction{.fitted = {friction_coefficient}};
const Plan fit_both{.fitted = {friction_coefficient, restitution_coefficient}};

// A block of 1 kg, 0.1 m thick, on a floor. The three texts are further keys and tables.
Case block_case(const std::string& world, const std::string& block = "", const std::string& tables = "") {
  return parse_case(fmt::format(R"(format = 1
world = {{ dt = 0.002, duration = 0.1, {} }}
body = [{{ name = "floor", shape = "plane" }},
        {{ name = "block", shape = "box", half_extents = [0.2, 0.2, 0.05], mass = 1{} }}]
{})",
                                world, block, tables),
                    "block.toml");
}

// Trial k has rows at 70 Hz, which is no multiple of the step, for 0.5 s.
MeasuredData data_from(int trials, const std::function<BodyState(int trial, double time)>& state) {
  MeasuredData data;
  for (int k = 0; k < trials; ++k) {
    MeasuredTrial trial{.name = std::to_string(k), .starts = {{0, 1, state(k, 0)}}};
    for (int row = 0; row <= 35; ++row) trial.rows.push_back({row / 70.0, 1, state(k, row / 70.0)});
    data.trials.push_back(trial);
  }
  return data;
}

// x = v t - friction g t^2 / 2 until the block stops. Trial k starts at 1 + k / 10 m/s.
MeasuredData slides(double friction, int trials = 4) {
  return data_from(trials, [=](int trial, double time) {
    const double speed = 1 + trial / 10.0;
    const double t = std::min(time, speed / (friction * g));
    return BodyState{.position = {speed * t - friction * g * t * t / 2, 0, 0.05},
                     .velocity = {speed - friction * g * t, 0, 0}};
  });
}

// The float solver without some feature, or with its outcomes changed.
class Altered : public Engine {
 public:
  using Change = std::function<void(const Scene&, Outcome&)>;
  Altered(Change change, std::string lacks) : change_(std::move(change)), lacks_(std::move(lacks)) {}

  EngineInfo info() const override {
    EngineInfo info = solver_->info();
    std::erase(info.features, lacks_);
    return info;
  }

  Outcome run(const Scene& scene, const RunOptions& options) override {
    EXPECT_EQ(why_unsupported(info(), scene), std::nullopt);
    Outcome outcome = solver_->run(scene, options);
    if (change_) change_(scene, outcome);
    return outcome;
  }

 private:
  std::unique_ptr<Engine> solver_ = make_float_engine();
  Change change_;
  std::string lacks_;
};

Validation validated(
    const Case& setup, const MeasuredData& data, const Plan& plan = {},
    const EngineFactory& make = [] { return make_float_engine(); }, int jobs = 1) {
  const std::array engines{EngineUnderTest{"engine", make, make()->info()}};
  return validate_engines(setup, data, engines, plan, {.jobs = jobs});
}

EngineValidation on_float(const Case& setup, const MeasuredData& data, const Plan& plan = {}) {
  return validated(setup, data, plan).engines[0];
}

EngineValidation on_altered(const Case& setup, const MeasuredData& data, const Plan& plan,
                            const Altered::Change& change, const std::string& lacks = "") {
  return validated(setup, data, plan, [=] { return std::make_unique<Altered>(change, lacks); }).engines[0];
}

FittedValue fitted(const EngineValidation& result, std::size_t index = 0) {
  return result.fit.value_or(Fit{}).values.at(index);
}

// The block coasts and spins far above the floor. The data drifts from that at 0.1 (k + 1) m/s and 1 rad/s.
TEST(Validate, DoubtsDataInOtherUnitsOrAnotherFrame) {
  const Scene scene = block_case("friction = 0.3").scene;
  const auto doubts = [&](const std::function<void(MeasuredRow&)>& mistake) {
    MeasuredData data = slides(0.3);
    for (MeasuredTrial& trial : data.trials) std::ranges::for_each(trial.rows, mistake);
    return doubts_about(data, scene);
  };
  EXPECT_THAT(doubts([](MeasuredRow& /*row*/) {}), IsEmpty());
  EXPECT_THAT(doubts([](MeasuredRow& row) { row.state.position.x *= 100; }),
              Contains(HasSubstr("in metres")));
  EXPECT_THAT(doubts([](MeasuredRow& row) { row.time *= 1000; }), Contains(HasSubstr("times in seconds")));
  EXPECT_THAT(doubts([](MeasuredRow& row) { row.state.position.z = 0; }),
              Contains(HasSubstr("centre of mass")));
  EXPECT_THAT(doubts([](MeasuredRow& row) { row.state.position.z += 0.7; }),
              Contains(HasSubstr("same height")));
}

TEST(Errors, AreMeansOverRowsAndThenOverTrials) {
  MeasuredData data = data_from(2, [](int trial, double time) {
    return BodyState{
        {2 * time, 0.1 * (trial + 1) * time, 9}, rotation({0, 0, 4 * time}), {2, 0, 0}, {0, 0, 3}};
  });
  data.trials[1].rows.resize(8);  // to 0.1 s
  const Score score = on_float(block_case("gravity = [0, 0, 0]"), data).score;
  // The rows' mean times are 0.25 and 0.05 s. Reading the nearest step would be off by up to 2 mm and 0.17°.
  EXPECT_NEAR(score.mean.position, (0.1 * 0.25 + 0.2 * 0.05) / 2, 1e-6);
  EXPECT_NEAR(score.mean.relative, score.mean.position / 0.1, 1e-12);
  EXPECT_NEAR(score.mean.rotation, (0.25 + 0.05) / 2 * 180 / std::numbers::pi, 1e-3);
}

// After a time t, steps of h have moved a body a h t / 2 further than a steady acceleration a does.
TEST(Errors, ShowThatALoadWithoutAStopOutlastsTheCase) {
  const MeasuredData data = data_from(1, [](int /*trial*/, double time) {
    return BodyState{.position = {3 * time * time / 2, 0, 9}};
  });
  const auto error_with = [&](const char* stop) {
    const std::string load = fmt::format("load = [{{ body = 'block', force = [3, 0, 0]{} }}]", stop);
    return on_float(block_case("gravity = [0, 0, 0]", "", load), data).score.mean.position;
  };
  EXPECT_NEAR(error_with(""), 3 * 0.002 * 0.25 / 2, 1e-5);
  EXPECT_GT(error_with(", stop = 0.2"), 0.01);
}

TEST(Fits, FindAPlantedFrictionFromAnyStartAndAreScoredOnOtherTrials) {
  for (const char* start : {"friction = 0", "friction = 0.6", "friction = 30"}) {
    const Validation result = validated(block_case(start), slides(0.27), fit_friction);
    const EngineValidation& engine = result.engines[0];
    // The step's own error, a h t / 2 beside a t^2 / 2, is about h / t = 0.6 % of the friction.
    EXPECT_NEAR(fitted(engine).value, 0.27, 0.003) << start;
    EXPECT_TRUE(fitted(engine).determined);
    EXPECT_THAT(engine.notes, IsEmpty());
    EXPECT_LT(engine.score.mean.position, 1e-3);
    EXPECT_GT(engine.fit.value_or(Fit{}).before.mean.position, 0.05);
  }
}

TEST(Fits, NeverSeeTheHeldOutTrials) {
  MeasuredData data = slides(0.27);
  for (const std::size_t trial : split_trials(4, 64).scored) data.trials[trial] = slides(0.1).trials[trial];
  const EngineValidation engine = on_float(block_case("friction = 0.1"), data, fit_friction);
  EXPECT_NEAR(fitted(engine).value, 0.27, 0.003);
  EXPECT_GT(engine.score.mean.position, 0.05);
  EXPECT_LT(engine.fit.value_or(Fit{}).before.mean.position, 1e-3);
  EXPECT_THAT(engine.notes, Contains(HasSubstr("the case's own values give the smaller")));
}

// Dropped flat from 0.2 m, the block lands at u = sqrt(2 g 0.2) and leaves at e u. The impulse (1 + e) u
// takes friction times as much from its speed along the floor. With e = 0.8 it is in the air until after 0.5
// s.
TEST(Fits, FindFrictionAndRestitutionTogether) {
  const double u = std::sqrt(2 * g * 0.2), e = 0.8, friction = 0.12;
  const MeasuredData data = data_from(2, [&](int trial, double time) {
    const double before = std::min(time, u / g), after = time - before, speed = 2 + trial;
    return BodyState{.position = {speed * time - friction * (1 + e) * u * after, 0,
                                  0.25 - g * before * before / 2 + e * u * after - g * after * after / 2},
                     .velocity = {speed, 0, 0}};
  });
  const EngineValidation engine = on_float(block_case("friction = 0.6"), data, fit_both);
  // A step of 2 ms is 1 % of the fall.
  EXPECT_NEAR(fitted(engine, 0).value, friction, 0.02 * friction);
  EXPECT_NEAR(fitted(engine, 1).value, e, 0.02 * e);
}

TEST(Fits, SayWhatTheDataDoesNotFix) {
  // At rest, friction does nothing.
  const MeasuredData resting = data_from(2, [](int, double) { return BodyState{.position = {0, 0, 0.05}}; });
  const EngineValidation level = on_float(block_case("friction = 0.4"), resting, fit_friction);
  EXPECT_EQ(fitted(level).value, 0.4);
  EXPECT_FALSE(fitted(level).determined);
  EXPECT_THAT(level.notes, Contains(HasSubstr("friction has no effect")));

  // On a slope of 0.3, any friction above that holds the block.
  const EngineValidation slope =
      on_float(block_case("friction = 0.1, gravity = [3, 0, -10]"), resting, fit_friction);
  EXPECT_NEAR(fitted(slope).least, 0.32, 0.02);
  EXPECT_EQ(fitted(slope).most, 2);
  EXPECT_THAT(slope.notes, Contains(HasSubstr("hardly fixes friction")));

  EXPECT_THAT(validated(block_case("friction = 0.4"), slides(0.27, 1), fit_friction).notes,
              Contains(HasSubstr("too few to hold any out")));
}

TEST(Fits, ReachContactsThatHaveValuesOfTheirOwn) {
  const std::string pair = "pair = [{ bodies = ['floor', 'block'], friction = 0.9 }]";
  for (const Case& setup :
       {block_case("friction = 0.5", ", friction = 0.9"), block_case("friction = 0.5", "", pair)}) {
    const EngineValidation engine = on_float(setup, slides(0.27, 2), fit_friction);
    EXPECT_NEAR(fitted(engine).value, 0.27, 0.003);
    EXPECT_THAT(engine.notes, Contains(HasSubstr("one value for all contacts")));
  }
  // The pair is with a wall that the block never meets, so the world's friction is the floor's.
  Case walled = block_case("friction = 0.5");
  walled.scene.bodies.push_back({.name = "wall", .motion = Motion::fixed, .radius = 1, .start = {{0, 9, 0}}});
  walled.scene.pairs.push_back({.bodies = {1, 2}, .friction = 0.9});
  const auto keeps_pair = [&](const Scene& scene, Outcome&) { EXPECT_EQ(scene.pairs, walled.scene.pairs); };
  const EngineValidation engine = on_altered(walled, slides(0.27, 2), fit_friction, keeps_pair);
  EXPECT_NEAR(fitted(engine).value, 0.27, 0.003);
  EXPECT_THAT(engine.notes, Contains(HasSubstr("keep their own friction")));
}

TEST(Fits, DoNotDependOnTheJobs) {
  const auto on = [](int jobs) {
    const EngineFactory make = [] { return make_float_engine(); };
    return validated(block_case("friction = 0.5"), slides(0.4, 36), fit_friction, make, jobs).engines[0];
  };
  const EngineValidation one = on(1), three = on(3);
  EXPECT_EQ(fitted(one).value, fitted(three).value);
  EXPECT_EQ(one.score.mean.position, three.score.mean.position);
}

TEST(Splits, AreApartAndMixAlternatingTrials) {
  const Split split = split_trials(200, 64);
  ASSERT_EQ(split.training.size(), 64U);
  std::set<std::size_t> all(split.training.begin(), split.training.end());
  all.insert(split.scored.begin(), split.scored.end());
  EXPECT_EQ(all.size(), 200U);
  EXPECT_EQ(split.scored.size(), 136U);
  const auto about_half = testing::AllOf(testing::Ge(29), testing::Le(35));
  EXPECT_THAT(std::ranges::count_if(split.training, [](std::size_t i) { return i % 2 == 0; }), about_half);
  EXPECT_THAT(std::ranges::count_if(split.training, [](std::size_t i) { return i < 100; }), about_half);
}

TEST(Searches, CrossAPlateauAndSmallDips) {
  const auto rough = [](const Point& p) {
    return std::min(std::abs(p[0] - 0.37), 0.3) + std::abs(p[1] - 0.62) +
           0.004 * std::sin(900 * p[0] * (1 + p[1]));
  };
  const Grid grid{0, 0.25, 0.5, 0.75, 1};
  const Point found = search({grid, grid}, {0.9, 0}, rough);
  EXPECT_NEAR(found[0], 0.37, 0.02);
  EXPECT_NEAR(found[1], 0.62, 0.02);
}

TEST(Engines, WithoutRestitutionRunWithoutIt) {
  const EngineValidation engine =
      on_altered(block_case("restitution = 0.125"), slides(0.27, 2), fit_both, {}, "restitution");
  EXPECT_EQ(engine.score.judged, 1U);
  EXPECT_EQ(engine.fit.value_or(Fit{}).values.size(), 1U);
  EXPECT_THAT(engine.notes,
              testing::ElementsAre(HasSubstr("without the case's 0.125"), HasSubstr("not fitted")));
}

TEST(Engines, GainNothingByLosingTheirWorstTrial) {
  const Case setup = block_case("friction = 0.6");
  const Score whole = on_float(setup, slides(0.27)).score;
  const std::vector<std::pair<Status, std::function<void(Outcome&)>>> losses{
      {Status::declined, [](Outcome& outcome) { outcome.status = Outcome::Status::undecided; }},
      {Status::error, [](Outcome&) { throw std::runtime_error("crashed"); }},
      {Status::error, [](Outcome& outcome) { outcome.trajectory.states.pop_back(); }},
      {Status::impossible, [](Outcome& outcome) { outcome.trajectory.states.back()[1].position.x = NAN; }}};
  for (const auto& loss : losses) {
    const EngineValidation engine =
        on_altered(setup, slides(0.27), {}, [&](const Scene& scene, Outcome& outcome) {
          if (scene.bodies[1].start.velocity.x > 1.25) loss.second(outcome);
        });
    EXPECT_EQ(engine.trials[3].status, loss.first);
    EXPECT_EQ(engine.score.judged, 3U);
    EXPECT_GT(engine.score.mean.position, whole.mean.position);
    EXPECT_NEAR(engine.score.mean.rotation, 180.0 / 4, 0.1);
  }
}

TEST(Engines, AreNotFittedToValuesAtWhichTheyFail) {
  const auto fails_below = [](double friction) {
    return [=](const Scene& scene, Outcome& outcome) {
      if (scene.world.friction < friction) outcome.status = Outcome::Status::error;
    };
  };
  const Case setup = block_case("friction = 0.1");
  const EngineValidation engine = on_altered(setup, slides(0.27), fit_friction, fails_below(0.4));
  EXPECT_GE(fitted(engine).value, 0.4);
  EXPECT_LT(fitted(engine).value, 0.41);
  EXPECT_THAT(engine.notes, Contains(HasSubstr("ruled out")));

  const EngineValidation broken = on_altered(setup, slides(0.27), fit_friction, fails_below(99));
  EXPECT_FALSE(broken.fit);
  EXPECT_TRUE(std::isnan(broken.score.mean.position));
}

// The 537 tosses of ContactNets, which are not part of the project.
TEST(SlowTosses, MatchTheFloatSolverAndFixTheFriction) {
  const std::filesystem::path folder = SLIPCHECK_SOURCE_DIR "/../shared/measured";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << folder << " does not exist";
  Case cube = read_case(folder / "cube.toml");
  const MeasuredData tosses = read_measured(folder / "cube-tosses.csv", cube.scene);
  const Score score = on_float(cube, tosses).score;
  EXPECT_EQ(score.judged, 537U);
  EXPECT_NEAR(score.mean.position / 0.1048, 0.129, 0.003);
  EXPECT_NEAR(score.mean.rotation, 18, 0.7);

  cube.scene.world.friction = 0.6;
  const EngineValidation engine = on_float(cube, tosses, fit_both);
  EXPECT_NEAR(fitted(engine, 0).value, 0.18, 0.01);
  EXPECT_TRUE(fitted(engine, 0).determined);
  EXPECT_LT(fitted(engine, 1).value, 0.25);
  EXPECT_FALSE(fitted(engine, 1).determined);
  EXPECT_LT(engine.score.mean.relative, 0.14);
}

}  // namespace
}  // namespace slipcheck::validation
