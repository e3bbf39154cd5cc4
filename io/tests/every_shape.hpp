#pragma once

#include "slipcheck/scene.hpp"

namespace slipcheck {

// With numbers that need all their digits. The hull has an inner point and a repeated one.
inline Scene scene_of_every_shape() {
  const std::vector<Vec3> points{{0, 0, 1e-3}, {1.0 / 3, 0, 0}, {1.0 / 3, 0, 0},
                                 {0, 0.7, 0},  {0, 0, 0.9},     {-0.1, -0.2, -0.3}};
  const Quat turn = normalized({1, 2, 3, 4});
  const Vec3 inertia{1, 2, 2.5};
  return {
      .world = {.dt = 0.01, .steps = 3, .rolling_friction = 0.1 / 3},
      .bodies = {
          {.name = "can",
           .shape = Shape::cylinder,
           .radius = 0.1,
           .half_length = 0.3,
           .mass = 1,
           .inertia = inertia},
          {.name = "rock", .shape = Shape::hull, .mass = 1, .inertia = inertia, .points = points},
          {.name = "toy",
           .shape = Shape::compound,
           .mass = 1,
           .inertia = inertia,
           .parts = {{.shape = Shape::hull, .points = points, .orientation = turn},
                     {.shape = Shape::capsule, .radius = 1, .half_length = 2, .position = {1.0 / 7, 0, 0}}}},
          {.name = "ramp",
           .shape = Shape::mesh,
           .motion = Motion::kinematic,
           .points = points,
           .triangles = {{1, 3, 4}, {5, 4, 3}}},
          {.name = "hills",
           .shape = Shape::heightfield,
           .motion = Motion::fixed,
           .heights = {{0, 1e-9, 2}, {1.0 / 3, -4, 5}},
           .cell = {0.5, 1.0 / 7}}}};
}

}  // namespace slipcheck
