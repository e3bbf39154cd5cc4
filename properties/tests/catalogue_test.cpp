#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include <algorithm>
#include <array>

#include "io/case_file.hpp"
#include "scene/case.hpp"
#include "slipcheck/error.hpp"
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

// The measures of `instance` that `engine` misses, each with its value.
std::string misses(Engine& engine, const Case& instance) {
  const Outcome outcome = engine.run(instance.scene, {});
  if (outcome.status != Outcome::Status::ok) return "no trajectory: " + outcome.reason;
  std::string text;
  for (const Expectation& expectation : instance.expectations) {
    const double value = observe(expectation, outcome.trajectory).value;
    if (std::abs(value - expectation.value) <= expectation.allowance()) continue;
    text += expectation.measure + " = " + testing::PrintToString(value) + "; ";
  }
  return text;
}

void expect_right_answers(Engine& engine) {
  for (const Case& instance : catalogue()) {
    if (!instance.expectations.empty()) {
      EXPECT_EQ(misses(engine, instance), "") << instance.name;
    }
  }
}

TEST(Catalogue, PassesOnFloat) { expect_right_answers(*make_float_engine()); }

TEST(Catalogue, PassesOnTheReference) { expect_right_answers(*make_reference_engine()); }

TEST(Catalogue, HoldsCleanCasesThatEachJudgeSomething) {
  const std::vector<Case> cases = catalogue();
  EXPECT_GE(cases.size(), 60U);
  for (const Case& instance : cases) {
    EXPECT_TRUE(instance.law || !instance.expectations.empty()) << instance.name;
    EXPECT_FALSE(instance.about.empty()) << instance.name;
    EXPECT_EQ(instance.warnings, std::vector<std::string>{});
    EXPECT_EQ(parse_case(format_case(instance), instance.name + ".toml"), instance);
  }
}

TEST(Shapes, BothSolversDeclareEveryPairInWhichOneCanMove) {
  // Six solids with each other, and each of them with a plane, a mesh and a heightfield.
  const std::vector<std::string> pairs = make_float_engine()->info().pairs;
  EXPECT_EQ(std::set(pairs.begin(), pairs.end()).size(), 21 + 6 * 3);
  for (const char* still : {"plane-plane", "mesh-plane", "heightfield-mesh"})
    EXPECT_EQ(std::ranges::count(pairs, still), 0);
  EXPECT_EQ(make_reference_engine()->info().pairs, pairs);
}

TEST(Shapes, AValueOutsideTheEnumerationIsNeverSimulated) {
  for (const int value : {-1, 100}) {
    Scene scene = read_case(SLIPCHECK_SOURCE_DIR "/cases/bouncing-sphere.toml").scene;
    scene.bodies[1].shape = static_cast<Shape>(value);
    EXPECT_EQ(make_float_engine()->run(scene, {}).status, Outcome::Status::unsupported);
    EXPECT_EQ(make_reference_engine()->run(scene, {}).status, Outcome::Status::unsupported);
    EXPECT_THROW(make_float_simulation(scene)->step(), InputError);
    EXPECT_THROW(make_reference_simulation(scene)->step(), InputError);
  }
}

// The right answer of these is that a body passes an edge or a neighbour and does not touch it.
constexpr std::array cases_of_passing{"ball-rolls-over-a-seam", "balls-just-miss", "cube-skims-a-block",
                                      "cube-trips-on-a-seam"};

TEST(Catalogue, ACaseOfPassingFailsWithContactsThatAreNotThere) {
  const std::unique_ptr<Engine> swept = make_float_engine({.detect = Detection::swept});
  for (const std::string name : cases_of_passing) {
    const Case instance = read_case(SLIPCHECK_SOURCE_DIR "/cases/" + name + ".toml");
    EXPECT_EQ(swept->run(instance.scene, {}).status, Outcome::Status::ok) << name;
    EXPECT_NE(misses(*swept, instance), "") << name;
  }
}

// Any other case that passed with its bodies falling through each other would test nothing about contact.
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
  for (const Case& instance : catalogue()) {
    if (instance.expectations.empty() || instance.scene.bodies.size() == 1) continue;
    if (std::ranges::count(cases_of_passing, instance.name) > 0) continue;
    EXPECT_NE(misses(ghost, instance), "") << instance.name;
  }
}

}  // namespace
}  // namespace slipcheck
