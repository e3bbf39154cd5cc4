#include "properties/findings/mechanisms/acting_inertia.hpp"

#include <numbers>

#include "properties/findings/mechanisms/friction_arm.hpp"

namespace slipcheck::findings {

double moment_under_torque(ProbeRig& rig, const Scene& scene, const Vec3& axis, double given) {
  // The torque should give 1 rad/s.
  const Scene turned{.world = scene.world,
                     .bodies = {scene.bodies[1]},
                     .loads = {{.torque = given / scene.world.dt * axis, .to_step = 1}}};
  return given / dot(rig.run(turned).states[1][0].angular_velocity, axis);
}

std::optional<double> acting_moment(ProbeRig& rig, const Setup& setup, const Vec3& inertia,
                                    const Vec3& axis) {
  Scene scene = rig.scene_of(glancing(touching, setup));
  Body& body = scene.bodies[1];
  body.inertia = inertia;
  // Both experiments turn the body about y.
  body.start.orientation = rotation(std::numbers::pi / 2 * cross(axis, Vec3{0, 1, 0}));
  if (rig.info().has_feature("loads")) return moment_under_torque(rig, scene, {0, 1, 0}, dot(inertia, axis));
  if (body.shape != Shape::sphere) return std::nullopt;
  const std::optional<double> arm = friction_arm(rig, scene, 1);
  if (!arm) return std::nullopt;
  // `friction_arm` takes the moment to be inertia.y, and the true arm is the radius.
  return inertia.y * body.radius / *arm;
}

}  // namespace slipcheck::findings
