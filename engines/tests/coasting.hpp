#pragma once

// What the mock engine does when it behaves, shared with the tests that check it.

#include <string>

#include "slipcheck/engine.hpp"

namespace slipcheck {

inline EngineInfo coasting_info() { return {"mock", "1.0", Precision::float64, {"sphere-sphere"}, {}}; }

// Straight lines at constant speed, so that scenes that differ in dt start alike and end apart.
inline Trajectory coast(const Scene& scene) {
  Trajectory trajectory;
  for (int step = 0; step <= scene.world.steps; ++step) {
    Frame& frame = trajectory.states.emplace_back();
    for (const Body& body : scene.bodies) {
      frame.push_back(body.start);
      frame.back().position += step * scene.world.dt * body.start.velocity;
    }
  }
  return trajectory;
}

inline Scene scene_named(const std::string& name, double dt = 0.01) {
  const Body ball{
      .name = name, .radius = 0.1, .mass = 1, .inertia = {1, 1, 1}, .start = {.velocity = {1, 2, 3}}};
  return {.world = {.dt = dt, .steps = 10}, .bodies = {ball}};
}

}  // namespace slipcheck
