#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "properties/generate/whole_scene.hpp"
#include "properties/measure/comparisons.hpp"
#include "properties/measure/geometry.hpp"
#include "properties/measure/mechanics.hpp"
#include "properties/measure/transform.hpp"
#include "properties/trial/tape.hpp"
#include "scene/validate.hpp"
#include "slipcheck/error.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck {
namespace {

const Body cube{.shape = Shape::box, .half_extents = {1, 1, 1}};
const Body ball{.shape = Shape::sphere, .radius = 0.5};
const Body rod{.shape = Shape::capsule, .radius = 0.25, .half_length = 2};
const Body plane{.shape = Shape::plane};
const Quat eighth_turn_about_x = rotation({std::numbers::pi / 4, 0, 0});
const Quat eighth_turn_about_y = rotation({0, std::numbers::pi / 4, 0});
const Quat on_side = rotation({std::numbers::pi / 2, 0, 0});

TEST(Geometry, GapsMatchHandCalculations) {
  constexpr double root2 = std::numbers::sqrt2;
  EXPECT_NEAR(gap_between(plane, {}, cube, {{0, 0, 2}, eighth_turn_about_x}), 2 - root2, 1e-12);
  EXPECT_NEAR(gap_between(ball, {{2, 2, 2}}, cube, {}), std::numbers::sqrt3 - 0.5, 1e-12);
  EXPECT_NEAR(gap_between(ball, {{0, 0.1, 0.8}}, cube, {}), -0.7, 1e-12);
  EXPECT_NEAR(gap_between(rod, {}, rod, {{1, 0.3, 0.5}, on_side}), 0.5, 1e-12);
  EXPECT_NEAR(gap_between(rod, {}, rod, {{0, 0.3, 0.5}, on_side}), -0.5, 1e-12);
  EXPECT_NEAR(gap_between(cube, {}, rod, {{2, 0, 2}, on_side}), root2 - 0.25, 1e-12);
  EXPECT_NEAR(gap_between(cube, {{}, eighth_turn_about_x}, cube, {{0, 0, 2.7}, eighth_turn_about_y}),
              2.7 - 2 * root2, 1e-12);
}

TEST(Geometry, EveryPairOfShapesHasAGapInEitherOrder) {
  // Each is upright, with the height that it reaches above and below its centre.
  const std::vector<std::pair<Body, double>> shapes{{cube, 1}, {rod, 2.25}, {plane, 0}, {ball, 0.5}};
  const BodyState above{.position = {0, 0, 10}};
  for (const auto& [lower, top] : shapes) {
    for (const auto& [upper, bottom] : shapes) {
      if (upper.shape == Shape::plane) continue;
      EXPECT_NEAR(gap_between(lower, {}, upper, above), 10 - top - bottom, 1e-12);
      EXPECT_NEAR(gap_between(upper, above, lower, {}), 10 - top - bottom, 1e-12);
    }
  }
}

// Balls a 500th of the rod's half length apart miss its nearest point by at most half of that.
TEST(Geometry, ARodIsAsNearAsTheNearestOfItsBalls) {
  constexpr int samples = 500;
  const Body bead{.shape = Shape::sphere, .radius = rod.radius};
  for (int i = 0; i < 200; ++i) {
    const Vec3 centre = 3.5 * direction({std::sin(i), std::cos(2.0 * i), std::sin(0.3 * i)});
    const Quat turn = i % 10 == 0 ? Quat{} : rotation({0.7 * i, 1.9 * (i % 3), 0.2 * (i % 7)});
    for (const Body& other : {cube, rod}) {
      double nearest = HUGE_VAL;
      for (int k = -samples; k <= samples; ++k) {
        const Vec3 place = centre + rotate(turn, {0, 0, rod.half_length * k / samples});
        nearest = std::min(nearest, gap_between(other, {}, bead, {place}));
      }
      if (nearest < 0) continue;
      const double gap = gap_between(other, {}, rod, {centre, turn});
      EXPECT_LE(gap, nearest + 1e-12) << i;
      EXPECT_GE(gap, nearest - rod.half_length / samples / 2) << i;
    }
  }
}

TEST(Mechanics, CapsuleInertiaHasTheBallAndTheRodAsLimits) {
  EXPECT_NEAR(solid_inertia({.shape = Shape::capsule, .radius = 1, .mass = 1}).x, 0.4, 1e-12);
  EXPECT_NEAR(solid_inertia({.shape = Shape::capsule, .radius = 1e-9, .half_length = 1, .mass = 3}).x, 1,
              1e-8);
}

TEST(Transform, MirrorReflectsEveryPointAndItsVelocity) {
  const BodyState state{{1, 2, 3}, normalized({1, 2, 3, 4}), {4, 5, 6}, {7, 8, 9}};
  const BodyState image = transformed(state, {.mirror = true}, 0);
  const auto reflect = [](const Vec3& v) { return Vec3{-v.x, v.y, v.z}; };
  const Vec3 local{0.3, 0.2, 0.1};
  const Vec3 point = state.position + rotate(state.orientation, local);
  EXPECT_LT(norm(image.position + rotate(image.orientation, reflect(local)) - reflect(point)), 1e-12);
  EXPECT_LT(norm(point_velocity(image, reflect(point)) - reflect(point_velocity(state, point))), 1e-12);
}

TEST(Comparisons, KeepsTheLargestRatioAndNeverPassesNothing) {
  const Trajectory run{.states = std::vector<Frame>(3)};
  Comparisons comparisons({}, run);
  EXPECT_FALSE(comparisons.result(0).undecided.empty());
  comparisons.equal({"large error", "m"}, 1, 12.0, 2.0, 20, 2);
  comparisons.at_most({"large ratio", "m"}, 2, 2, 1, 0.25, 50);
  comparisons.at_least({"within its limit", "m"}, 2, 100, 1, 1e-9, 1);
  EXPECT_EQ(comparisons.result(0).quantity, "large ratio");
  EXPECT_DOUBLE_EQ(comparisons.result(0).ratio(), 4);
  EXPECT_EQ(comparisons.result(0).effect, 50);
  comparisons.equal({"overflow", "m"}, 1, std::nan(""), 0.0, 1, 1);
  EXPECT_EQ(comparisons.result(0).quantity, "overflow");
}

TEST(Comparisons, ASeriesFollowsTheBodyAndTheComponentOfTheWorstError) {
  constexpr Quantity velocity{"velocity", "m/s"};
  const Trajectory run{.states = std::vector<Frame>(3)};
  Comparisons comparisons({.describe = true}, run);
  for (int step = 0; step < 3; ++step) {
    comparisons.equal(velocity.of(0), step, Vec3{100, 0, 0}, Vec3{100, 0, 0}, 0.1, 100);
    comparisons.equal(velocity.of(1), step, Vec3{10, 1.0 + step, 0}, Vec3{10, 1, 0}, 0.1, 10);
  }
  const Measure turned = comparisons.result(0);
  EXPECT_EQ(turned.series, (std::vector<double>{1, 2, 3}));
  EXPECT_EQ(turned.expected, 1);
  EXPECT_EQ(turned.measured, 3);

  comparisons.equal(velocity.of(0), 1, Vec3{0, 30, 40}, Vec3{0, 60, 80}, 0.1, 100);
  EXPECT_EQ(comparisons.result(0).series, (std::vector<double>{100, 50, 100}));
}

TEST(Registry, RefusesATakenNameAndSuggestsOne) {
  EXPECT_THROW(register_law(find_law("energy")), InputError);
  try {
    find_law("stiktion");
    FAIL();
  } catch (const InputError& error) {
    EXPECT_NE(std::string(error.what()).find("'stiction'"), std::string::npos);
  }
}

struct Span {
  double low = 1e300;
  double high = 0;

  void add(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
};

TEST(Generators, MakeValidScenesOverTheStatedRanges) {
  const EngineInfo engine = make_float_engine()->info();
  for (const Law& law : all_laws()) {
    Span mass, size, step, friction;
    for (int index = 0; index < 200; ++index) {
      const Tape tape = random_tape(1, law.name, index);
      Draw draw(tape);
      const std::optional<Trial> trial =
          (law.explore && index % 2 == 1 ? law.explore : law.generate)(draw, engine);
      ASSERT_TRUE(trial) << law.name;
      ASSERT_NO_THROW(validate(trial->scene)) << law.name;
      ASSERT_LE(draw.used(), Draw::tape_length) << law.name;
      step.add(trial->scene.world.dt);
      friction.add(trial->scene.world.friction);
      for (const Body& body : trial->scene.bodies) {
        if (!is_dynamic(body)) continue;
        mass.add(body.mass);
        size.add(inner_radius(body));
      }
    }
    EXPECT_TRUE(mass.low < 0.02 && mass.high > 500) << law.name;
    EXPECT_TRUE(size.low < 0.015 && size.high > 7) << law.name;
    EXPECT_TRUE(step.low < 0.005 && step.high > 0.015) << law.name;
    EXPECT_EQ(friction.high, 2) << law.name;
  }
}

TEST(Generators, WholeScenesStartWithoutOverlap) {
  const EngineInfo engine = make_float_engine()->info();
  std::size_t most_bodies = 0;
  for (int index = 0; index < 300; ++index) {
    const Tape tape = random_tape(1, "whole", index);
    Draw draw(tape);
    const Scene scene = draw_any_scene(draw, engine, Surroundings::any).value();
    EXPECT_GT(least_gap(scene, first_frame(scene), 1), -1e-9) << index;
    most_bodies = std::max<std::size_t>(most_bodies, std::ranges::count_if(scene.bodies, is_dynamic));
  }
  EXPECT_EQ(most_bodies, 8);
}

}  // namespace
}  // namespace slipcheck
