#include <gtest/gtest.h>

#include <algorithm>

#include "properties/shrink/shrink.hpp"
#include "scene/shapes/centring.hpp"
#include "scene/shapes/surface.hpp"

namespace slipcheck {
namespace {

// Nothing moves. The laws below look only at the scene, so that what must survive is known.
class StillEngine : public Engine {
 public:
  EngineInfo info() const override {
    EngineInfo info{.features = {"rolling_friction"}};
    for (int a = 0; a <= static_cast<int>(Shape::heightfield); ++a) {
      for (int b = 0; b <= a; ++b)
        info.pairs.push_back(pair_name(static_cast<Shape>(a), static_cast<Shape>(b)));
    }
    return info;
  }
  Outcome run(const Scene& scene, const RunOptions& /*options*/) override {
    Frame start;
    for (const Body& body : scene.bodies) start.push_back(body.start);
    return {.trajectory = {.states = std::vector(scene.world.steps + 1, start)}};
  }
};

using Fails = std::function<bool(const Body& ground, const Body& object)>;

Scene shrunk(Body ground, Body object, const Fails& fails) {
  ground.name = "ground";
  ground.motion = Motion::fixed;
  object.name = "object";
  object.mass = 1;
  object.inertia = {0.00123456, 0.00123456, 0.00123456};
  object.start.position = {0.31, 0.22, 1};
  const Law law{.generate = [](Draw&, const EngineInfo&) { return std::nullopt; },
                .measure =
                    [&](const Trial& trial, std::span<const Trajectory>, const Judging&) {
                      const std::vector<Body>& bodies = trial.scene.bodies;
                      return Measure{.error = bodies.size() == 2 && fails(bodies[0], bodies[1]) ? 9.0 : 0.0,
                                     .allowance = 1};
                    }};
  EngineInstance instance([] { return std::make_unique<StillEngine>(); });
  const Trial trial{{.world = {.gravity = {}, .dt = 0.01, .steps = 1, .rolling_friction = 0.00123},
                     .bodies = {ground, object}}};
  return shrink(law, trial, {}, instance, {}, {}).value().trial.value().scene;
}

Body rock() {
  Body hull{.shape = Shape::hull};
  for (int i = 1; i <= 20; ++i)
    hull.points.push_back(0.1 * direction({std::sin(i), std::sin(2.3 * i), std::cos(3.7 * i)}));
  return hull;
}

Body hills() {
  Body field{.shape = Shape::heightfield, .heights = {9, std::vector<double>(12)}, .cell = {0.123456, 0.2}};
  field.heights[6][2] = 0.0512345;
  return field;
}

Body hills_as_mesh() {
  const Surface surface = surface_of(hills());
  return {.shape = Shape::mesh, .points = surface.points, .triangles = surface.triangles};
}

const Body toy{
    .shape = Shape::compound,
    .parts = {
        {.radius = 0.0512345},
        {.shape = Shape::cylinder, .radius = 0.0412345, .half_length = 0.1, .position = {0.0123456, 0, 0}},
        {.shape = Shape::capsule, .radius = 0.03, .half_length = 0.1, .position = {0, 0.1, 0}}}};

TEST(ShrinkShapes, WhatTheFailureDoesNotNeedBecomesAPlainShape) {
  const Fails always = [](const Body&, const Body&) { return true; };
  const Scene first = shrunk(hills(), rock(), always);
  EXPECT_EQ(first.bodies[0].shape, Shape::plane);
  EXPECT_EQ(first.bodies[1].shape, Shape::box);
  EXPECT_EQ(first.world.rolling_friction, 0);
  const Scene second = shrunk(hills_as_mesh(), toy, always);
  EXPECT_EQ(second.bodies[0].shape, Shape::plane);
  EXPECT_EQ(second.bodies[1].shape, Shape::sphere);
}

TEST(ShrinkShapes, AHullAndAMeshKeepFewRoundPoints) {
  const auto is_peak = [](const Vec3& point) { return point.z > 0.04; };
  const Scene scene = shrunk(hills_as_mesh(), rock(), [&](const Body& ground, const Body& object) {
    return std::ranges::any_of(ground.points, is_peak) && object.shape == Shape::hull;
  });
  EXPECT_EQ(scene.bodies[0].triangles.size(), 1);
  EXPECT_EQ(scene.bodies[0].points.size(), 3);
  EXPECT_LE(scene.bodies[1].points.size(), 6);  // Steinitz: so many suffice to enclose its centre
  EXPECT_TRUE(spans_origin(scene.bodies[1]));
  for (const Body& body : scene.bodies) {
    for (const Vec3& point : body.points) EXPECT_EQ(point.x, std::round(point.x * 1000) / 1000);
  }
}

TEST(ShrinkShapes, AHeightfieldAndACompoundKeepThePieceThatMatters) {
  const Scene scene = shrunk(hills(), toy, [](const Body& ground, const Body& object) {
    const auto has_peak = [](const std::vector<double>& row) { return std::ranges::max(row) > 0.04; };
    return std::ranges::any_of(ground.heights, has_peak) &&
           std::ranges::count(object.parts, Shape::cylinder, &Part::shape) > 0;
  });
  EXPECT_EQ(scene.bodies[0].heights, (std::vector<std::vector<double>>{{0.05, 0}, {0, 0}}));
  ASSERT_EQ(scene.bodies[1].parts.size(), 1);
  const double radius = scene.bodies[1].parts[0].radius;
  EXPECT_EQ(radius, std::round(radius * 100) / 100);
  EXPECT_EQ(scene.bodies[1].parts[0].position.x, 0);
}

}  // namespace
}  // namespace slipcheck
