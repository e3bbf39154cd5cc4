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
