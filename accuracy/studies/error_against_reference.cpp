// An engine beside the 50-digit reference: one step at a time in ULPs, and along a whole run.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "accuracy/studies/test_rig.hpp"
#include "slipcheck/draw.hpp"

namespace slipcheck::studies {
namespace {

constexpr int single_steps = 100;
constexpr double least_ulps = 0.01;  // a logarithmic axis has no place for 0

// Inputs that a float holds exactly, so that the rounding of inputs is not counted.
double as_float(double value) {
  // Volatile, because g++ 12 drops neighbouring round trips through float when it vectorises them.
  const volatile auto rounded = static_cast<float>(value);
  return rounded;
}

// Balls that touch the floor, slipping or sticking. One contact has one right answer.
Scene touching_ball(const TestRig& rig, Draw& draw) {
  const double radius = as_float(draw.scale(0.02, 1, 1));
  Body body = ball(radius, as_float(draw.scale(0.1, 100, 1)));
  for (int axis = 0; axis < 3; ++axis) {
    body.inertia[axis] = as_float(body.inertia[axis]);
    body.start.velocity[axis] = as_float(axis == 2 ? draw.uniform(0, -5) : draw.around_zero(5));
    body.start.angular_velocity[axis] = as_float(draw.around_zero(2 / radius));
  }
  Scene scene = rig.on_floor(body, 1);
  scene.world.dt = 1.0 / 256;
  scene.world.gravity.z = as_float(-gravity);
  scene.world.friction = as_float(draw.uniform(0.05, 1));
  return scene;
}

// The fastest that a point of the ball's surface can move.
double surface_speed(const Vec3& velocity, const Vec3& spin, double radius) {
  return norm(velocity) + radius * norm(spin);
}

double speed_error(const BodyState& state, const BodyState& exact, double radius) {
  return surface_speed(state.velocity - exact.velocity, state.angular_velocity - exact.angular_velocity,
                       radius);
}

std::unique_ptr<Engine> reference_for(const TestRig& rig) {
  return make_reference_engine(rig.configured.model.value_or(ContactModel{}));
}

}  // namespace

void error_in_ulps(const TestRig& rig, std::vector<Study>& studies) {
  if (rig.is_reference()) return;
  Study& study = studies.emplace_back(Study{
      .name = "error-in-ulps",
      .title = "One step against the reference, in ULPs",
      .method = "One step of 100 random balls that strike the floor. The error of the surface velocity is in "
                "units in the last place of the starting speed, at the engine's precision. The float solver "
                "is compared with the reference for its own model; for other engines the error includes "
                "their model and iterations.",
      .x = {"error (ULPs)", true},
      .y = {"steps within it (%)"},
  });

  const std::unique_ptr<Engine> reference = reference_for(rig);
  std::mt19937 random;  // the default seed: every engine gets the same balls
  StudySeries measured;
  for (int i = 0; i < single_steps; ++i) {
    std::vector<std::uint32_t> tape(32);
    std::ranges::generate(tape, [&] { return static_cast<std::uint32_t>(random()); });
    Draw draw(tape);
    const Scene scene = touching_ball(rig, draw);
    const Body& body = scene.bodies[1];
    const double error = speed_error(simulate(*rig.engine, scene).states[1][1],
                                     simulate(*reference, scene).states[1][1], body.radius);
    const double speed = surface_speed(body.start.velocity, body.start.angular_velocity, body.radius);
    measured.x.push_back(std::max(least_ulps, error / rig.ulp(speed)));
    measured.y.push_back(100.0 * (i + 1) / single_steps);
  }
  std::ranges::sort(measured.x);
  study.series = {measured};
  study.finding =
      fmt::format("Median {} ULPs, worst {}.", rough(measured.x[single_steps / 2]), rough(measured.x.back()));
}

void error_over_time(const TestRig& rig, std::vector<Study>& studies) {
  if (rig.is_reference()) return;
  Study& study = studies.emplace_back(Study{
      .name = "error-over-time",
      .title = "A whole run against the reference, in relative error",
      .method = "A ball with side spin slides along a curve and then rolls. The error of its surface "
                "velocity, against the same reference as above, is divided by its launch speed. Errors below "
                "one rounding are drawn at that value.",
      .x = {"time (s)"},
      .y = {"relative error", true},
  });

  Body body = ball(0.125);
  body.start.velocity.x = 4;
  body.start.angular_velocity.x = 16;
  const Scene scene = rig.on_floor(body, 100);
  const Trajectory run = simulate(*rig.engine, scene), exact = simulate(*reference_for(rig), scene);
  StudySeries measured;
  for (int step = 1; step <= scene.world.steps; ++step) {
    const double error = speed_error(run.states[step][1], exact.states[step][1], body.radius);
    measured.x.push_back(step * scene.world.dt);
    measured.y.push_back(std::max(error / body.start.velocity.x, rig.ulp(1) / 2));
  }
  study.series = {measured};
  study.finding = fmt::format("At most {}, and {} at the end.", rough(std::ranges::max(measured.y)),
                              rough(measured.y.back()));
}

}  // namespace slipcheck::studies
