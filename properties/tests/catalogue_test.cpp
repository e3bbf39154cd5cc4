#include <gtest/gtest.h>

#include "scene/case.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck {
namespace {

std::vector<Case> catalogue() {
  std::vector<Case> cases;
  for (const auto& entry : std::filesystem::directory_iterator(SLIPCHECK_SOURCE_DIR "/cases")) {
    if (entry.path().extension() == ".toml") cases.push_back(read_case(entry.path()));
  }
  return cases;
}

// The measures of `subject` that `engine` misses, each with its value.
std::string misses(Engine& engine, const Case& subject) {
  const Outcome outcome = engine.run(subject.scene, {});
  if (outcome.status != Outcome::Status::ok) return "no trajectory: " + outcome.reason;
  std::string text;
  for (const Expectation& expectation : subject.expectations) {
    const double value = observe(expectation, outcome.trajectory).value;
    if (std::abs(value - expectation.value) <= expectation.allowance()) continue;
    text += expectation.measure + " = " + testing::PrintToString(value) + "; ";
  }
  return text;
}

void expect_right_answers(Engine& engine) {
  for (const Case& subject : catalogue()) {
    if (!subject.expectations.empty()) {
      EXPECT_EQ(misses(engine, subject), "") << subject.name;
    }
  }
}

TEST(Catalogue, PassesOnFloat) { expect_right_answers(*make_float_engine()); }

TEST(Catalogue, PassesOnTheReference) { expect_right_answers(*make_reference_engine()); }

TEST(Catalogue, HoldsCleanCasesThatEachJudgeSomething) {
  const std::vector<Case> cases = catalogue();
  EXPECT_GE(cases.size(), 60U);
  for (const Case& subject : cases) {
    EXPECT_TRUE(subject.law || !subject.expectations.empty()) << subject.name;
    EXPECT_FALSE(subject.about.empty()) << subject.name;
    EXPECT_EQ(subject.warnings, std::vector<std::string>{});
    EXPECT_EQ(parse_case(format_case(subject), subject.name + ".toml"), subject);
  }
}

// A case that passed with its bodies falling through each other would test nothing about contact.
TEST(Catalogue, FailsWithoutContact) {
  class Ghost : public Engine {
    EngineInfo info() const override { return {}; }
    Outcome run(const Scene& scene, const RunOptions& options) override {
      Scene ghostly = scene;
      ghostly.pairs.clear();
      for (int b = 0; b < std::ssize(scene.bodies); ++b) {
        for (int a = 0; a < b; ++a) ghostly.pairs.push_back({{a, b}, 0, 0, {0, 0}, {0, 0}});
      }
      return make_float_engine()->run(ghostly, options);
    }
  } ghost;
  for (const Case& subject : catalogue()) {
    if (subject.expectations.empty() || subject.scene.bodies.size() == 1) continue;
    EXPECT_NE(misses(ghost, subject), "") << subject.name;
  }
}

}  // namespace
}  // namespace slipcheck
