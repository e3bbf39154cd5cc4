#include "properties/findings/mechanisms/friction_arm.hpp"

namespace slipcheck::findings {

Setup glancing(double gap, const Setup& body) {
  return {.is_slab = body.is_slab,
          .size = body.size,
          .mass = body.mass,
          .gap = gap,
          .velocity = {1, 0, -2},
          .dt = 0.005,
          .friction = 0.5};
}

std::optional<double> friction_arm(ProbeRig& rig, const Scene& scene, int ball) {
  // m/s: a thousand roundings of the slip in float32.
  constexpr double least_kick = 1e-4;
  const Kick kick = rig.kicks(scene, ball).front();
  if (std::abs(kick.velocity.x) < least_kick) return std::nullopt;
  const Body& body = scene.bodies[ball];
  return std::abs(body.inertia.y * kick.spin.y / (body.mass * kick.velocity.x));
}

}  // namespace slipcheck::findings
