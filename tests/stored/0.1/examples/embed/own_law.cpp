// The whole slipcheck program, with a law and an engine of your own:
//   build/own_law check --law no-sinking --engine ball
//   build/own_law check --law no-sinking --engine float:contact=soft

#include <limits>
#include <slipcheck/check.hpp>

#include "ball_engine.hpp"

using namespace slipcheck;

namespace {

// Only `draw` may supply randomness: that is what makes a trial repeatable and lets it shrink.
std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  if (!engine.has_pair(Shape::plane, Shape::sphere)) return std::nullopt;
  const Body floor{.name = "floor", .shape = Shape::plane, .motion = Motion::fixed};
  Body ball{.name = "ball", .radius = draw.scale(0.01, 1, 0.1), .mass = draw.scale(0.01, 100, 1)};
  ball.inertia = solid_inertia(ball);
  ball.start.position.z = ball.radius;
  return Trial{{.world = {.dt = 0.005, .steps = 50}, .bodies = {floor, ball}}};
}

// The shrinker edits scenes freely, so the measure checks the law's conditions itself.
bool is_ball_on_floor(const Scene& scene) {
  if (scene.bodies.size() != 2) return false;
  const Body& floor = scene.bodies[0];
  const Body& ball = scene.bodies[1];
  return floor.shape == Shape::plane && floor.start == BodyState{} && ball.shape == Shape::sphere &&
         ball.start == BodyState{.position = {0, 0, ball.radius}} && scene.world.gravity.z < 0;
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  if (!is_ball_on_floor(trial.scene)) return {.undecided = "not a ball at rest on a level floor"};
  const World& world = trial.scene.world;
  const double radius = trial.scene.bodies[1].radius;
  const double height = runs[0].states.back()[1].position.z;
  const double epsilon = judging.precision == Precision::float32 ? std::numeric_limits<float>::epsilon()
                                                                 : std::numeric_limits<double>::epsilon();
  const double fall_in_a_step = norm(world.gravity) * world.dt * world.dt;
  return {.error = std::max(0.0, radius - height),
          .allowance = world.steps * (judging.iteration_tolerance * fall_in_a_step + epsilon * radius),
          .step = world.steps,
          .quantity = "height",
          .unit = "m",
          .expected = radius,
          .measured = height,
          .driver = radius};
}

}  // namespace

int main(int argc, char** argv) {
  register_law({.name = "no-sinking",
                .statement = "a resting ball does not sink into the floor",
                .conditions = "One ball, at rest on a level plane.",
                .allowance = "For each step: the unconverged share of its free fall, and one rounding.",
                .driver = "radius (m)",
                .generate = generate,
                .measure = measure});
  return run_command_line(argc, argv, {{"ball", [] { return std::make_unique<BallEngine>(); }}});
}
