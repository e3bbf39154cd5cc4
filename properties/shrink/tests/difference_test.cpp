#include "properties/shrink/difference.hpp"

#include <gtest/gtest.h>

#include <numbers>

#include "properties/measure/transform.hpp"

namespace slipcheck {
namespace {

Scene ball_on_floor() {
  const Body floor{.name = "floor", .shape = Shape::plane, .motion = Motion::fixed};
  const Body ball{.name = "ball",
                  .radius = 0.1,
                  .mass = 1,
                  .inertia = {0.004, 0.004, 0.004},
                  .start = {.position = {0.3, 0.2, 0.1}, .velocity = {1, 2, 0}}};
  return {.world = {.dt = 0.01, .steps = 10}, .bodies = {floor, ball}};
}

TEST(Difference, NamesEachTransformWithItsSize) {
  const Scene scene = ball_on_floor();
  const auto told = [&](const Transform& transform) {
    return difference_text(scene, transformed(scene, transform));
  };
  EXPECT_EQ(told({.turn = rotation({0, std::numbers::pi / 4, 0})}), "it is turned by 45°");
  EXPECT_EQ(told({.turn = rotation({0, 0, 1.5 * std::numbers::pi})}), "it is turned by 90°");
  EXPECT_EQ(told({.mirror = true}), "it is the scene's mirror image");
  EXPECT_EQ(told({.mirror = true, .turn = {0, 0, 0, 1}}), "it is the scene's mirror image");
  EXPECT_EQ(told({.offset = {30, 40, 0}}), "it is moved by 50 m");
  EXPECT_EQ(told({.boost = {0, 3, 4}}), "everything in it moves at a further 5 m/s; floor is kinematic");
  EXPECT_EQ(told({.mass = 3, .length = 2, .time = 0.5}),
            "its masses are 3 × as large; its lengths are 2 × as large; its times are 0.5 × as large");
}

TEST(Difference, NamesWhatIsNoTransform) {
  const Scene scene = ball_on_floor();
  EXPECT_EQ(difference_text(scene, scene), "it is the same scene, run again");
  EXPECT_EQ(difference_text(scene, reordered(scene, {1, 0})), "its bodies are created in another order");

  Scene twin = scene;
  twin.world.dt /= 2;
  twin.bodies[1].start.position.z += 0.25;
  EXPECT_EQ(difference_text(scene, twin), "its step is 0.5 × as long; ball starts 0.25 m away");

  twin = scene;
  twin.bodies[0].name = "slab";
  EXPECT_EQ(difference_text(scene, twin), "it lacks floor; it also has slab");

  Scene tiled = scene;
  tiled.bodies[0] = {.name = "tile", .shape = Shape::box, .motion = Motion::fixed, .half_extents = {1, 1, 1}};
  twin = tiled;
  twin.bodies[0].half_extents.x = 2;
  twin.bodies[0].start.position.x = 1;
  EXPECT_EQ(difference_text(tiled, twin), "tile has another size");

  twin = tiled;
  twin.bodies[0].shape = Shape::mesh;
  twin.bodies[0].triangles.resize(2);
  EXPECT_EQ(difference_text(tiled, twin), "tile is a mesh, not a box");
  Scene finer = twin;
  finer.bodies[0].triangles.resize(8);
  EXPECT_EQ(difference_text(twin, finer), "tile has 8 triangles, not 2");
}

}  // namespace
}  // namespace slipcheck
