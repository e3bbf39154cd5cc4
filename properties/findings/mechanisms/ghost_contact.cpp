// A pair that is apart is held to the plane in which it is nearest, though it would pass clear. The probe's
// ball clears an obstacle by c. From the distance x before it, the gap is δ ≈ c + x² / 2D, where D is the sum
// of the two radii, and a step of length x seems to close x² / D. That deflects the ball if x² > 2 c D.

#include "properties/findings/mechanism.hpp"

namespace slipcheck::findings {
namespace {

enum class Obstacle { fixed_ball, free_ball, edge };

// The ball passes over the obstacle's highest point, which is at the origin, at the end of its first step.
Scene near_pass(ProbeRig& rig, Obstacle obstacle, double radius, double clearance, double gap) {
  constexpr double dt = 0.01;
  Scene scene = rig.ball_scene_of({.size = radius, .gap = clearance, .dt = dt, .steps = 2});
  Body& other = scene.bodies[0];
  if (obstacle == Obstacle::edge) {
    other = {.shape = Shape::box, .motion = Motion::fixed, .half_extents = {radius, radius, radius}};
    other.start.position = {radius, 0, -radius};
  } else {
    other = scene.bodies[1];
    other.start.position = {0, 0, -radius};
    if (obstacle == Obstacle::fixed_ball) other.motion = Motion::fixed;
  }
  other.name = "obstacle";
  const double radii = radius + other.radius;
  const double run_up = std::sqrt(std::pow(radii + gap, 2) - std::pow(radii + clearance, 2));
  scene.bodies[1].start.position.x = -run_up;
  scene.bodies[1].start.velocity.x = run_up / dt;
  return scene;
}

// Shapes that are merely a little too large would deflect the ball too. They would also stop it where it
// passes nearest, if it sank there by half the clearance.
bool is_deflected_by_the_step(ProbeRig& rig, Scene scene) {
  constexpr double least_angle = 1e-3;
  const Vec3 velocity = rig.run(scene).states.back()[1].velocity;
  if (!(velocity.z > least_angle * velocity.x)) return false;
  Body& ball = scene.bodies[1];
  const double sinking = (ball.start.position.z - ball.radius) / 2 / (scene.world.steps * scene.world.dt);
  ball.start.position.x = 0;
  ball.start.velocity = {0, 0, -sinking};
  return rig.run(scene).states.back()[1].velocity.z < -0.9 * sinking;
}

// Detection within a fixed reach has ghost contacts of its own, unless the reach is 0.
void leave_out_ghosts(Imitation& imitation) {
  if (imitation.model.detect == Detection::fixed)
    imitation.scene_edits.emplace_back([](Scene& scene) { scene.world.speculative_distance = 0; });
}

}  // namespace

std::optional<Detected> probe_ghost_contact(ProbeRig& rig) {
  for (const Obstacle obstacle : {Obstacle::fixed_ball, Obstacle::free_ball, Obstacle::edge}) {
    if (!rig.info().has_pair(Shape::sphere, obstacle == Obstacle::edge ? Shape::box : Shape::sphere))
      continue;
    if (!is_deflected_by_the_step(rig, near_pass(rig, obstacle, 0.25, 0.0005, 0.003)) ||
        !is_deflected_by_the_step(rig, near_pass(rig, obstacle, 0.5, 0.001, 0.005)))
      continue;
    return Detected{
        "Bodies catch on seams, and are deflected by what they would miss",
        "a contact across a gap holds the pair to the plane in which it was nearest before the step",
        [](Imitation& imitation) { imitation.model.detect = Detection::swept; }, leave_out_ghosts};
  }
  return std::nullopt;
}

}  // namespace slipcheck::findings
