#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>

#include "properties/tests/coasting.hpp"
#include "slipcheck/error.hpp"
#include "slipcheck/gtest.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck {
namespace {

using testing::HasSubstr;

// The whole registry on the default solver, as an engine's author would run it. CMakeLists.txt makes a
// skipped law fail this program.
SLIPCHECK_TEST_LAWS(Float, [] { return make_float_engine(); });

TEST(CheckLaw, GivesTheFailureAsTextAndAsATrial) {
  const LawCheck check = check_law(toy::coasting(), toy::target(toy::drag(0.01)).make, {.trials = 50});
  EXPECT_EQ(check.verdict, Verdict::fail);
  EXPECT_EQ(check.trials, 50);
  EXPECT_GT(check.worst, 1);
  EXPECT_EQ(check.counterexample.value().scene.bodies.size(), 1);
  EXPECT_THAT(check.text, HasSubstr("a free body keeps its velocity"));
  EXPECT_THAT(check.text, HasSubstr("[[body]]"));
}

TEST(CheckLaw, SavesFailuresWhereItIsTold) {
  const toy::Scratch folder;
  const LawCheck check =
      check_law(toy::coasting(), toy::target(toy::drag(0.01)).make, {.trials = 50, .out = folder.path()});
  EXPECT_THAT(check.text, HasSubstr(folder.path().string()));
  EXPECT_FALSE(std::filesystem::is_empty(folder.path() / "failures"));
}

TEST(CheckLaw, HonoursAProfile) {
  const EngineFactory soft = [] { return make_float_engine({.contact = NormalModel::soft}); };
  const auto check = [&](const char* law, const Profile& profile) {
    return check_law(find_law(law), soft, {.trials = 20, .findings = false, .profile = profile});
  };
  Profile profile{
      .ranges = {.shapes = {Shape::box}, .size = {{0.1, 0.2}}, .mass = {{1, 1}}, .dt = {{0.0005, 0.0005}}}};
  EXPECT_EQ(check("rest", profile).verdict, Verdict::fail);
  EXPECT_TRUE(check("rolling-end-state", profile).out_of_range);
  profile.tolerances.length = 0.05;
  EXPECT_EQ(check("rest", profile).verdict, Verdict::pass);
  profile.ranges.mass = {2, 1};
  EXPECT_THROW(check("rest", profile), InputError);
}

TEST(CheckLaw, RefusesToRunNoTrials) {
  EXPECT_THROW(check_law(toy::coasting(), toy::target().make, {.trials = 0}), InputError);
}

TEST(ExpectLaw, FailsTheTestForABrokenLaw) {
  EXPECT_NONFATAL_FAILURE(expect_law(toy::coasting(), toy::target(toy::drag(0.01)).make), "FAIL");
}

TEST(ExpectLaw, SkipsTheTestForAnUndecidedLaw) {
  testing::TestPartResultArray results;
  {
    const testing::ScopedFakeTestPartResultReporter reporter(&results);
    expect_law(toy::coasting(), toy::target().make, {.trials = 1});
  }
  ASSERT_EQ(results.size(), 1);
  EXPECT_TRUE(results.GetTestPartResult(0).skipped());
}

TEST(CommandLine, KnowsTheLawsAndEnginesOfItsHost) {
  const toy::Scratch folder;
  const auto check = [&](const char* engine) {
    const std::array words{"mine",     "check", "--law", toy::coasting().name.c_str(),
                           "--engine", engine,  "--out", folder.path().c_str()};
    testing::internal::CaptureStdout();
    const int status =
        run_command_line(words.size(), words.data(),
                         {{"sound", toy::target().make}, {"slow", toy::target(toy::drag(0.01)).make}});
    EXPECT_THAT(testing::internal::GetCapturedStdout(), HasSubstr("coasting"));
    return status;
  };
  EXPECT_EQ(check("sound"), 0);
  EXPECT_EQ(check("slow"), 1);
}

}  // namespace
}  // namespace slipcheck
