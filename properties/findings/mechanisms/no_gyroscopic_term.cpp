// Euler's equations lack the term ω × I ω, so a tumbling body keeps its angular velocity and not its
// momentum.

#include "properties/findings/mechanism.hpp"
#include "properties/measure/mechanics.hpp"

namespace slipcheck::findings {

std::optional<Detected> probe_no_gyroscopic_term(ProbeRig& rig) {
  // A box, if there is one, since an engine may give a ball a single moment of inertia.
  const bool has_box =
      rig.info().has_pair(Shape::box, Shape::plane) || rig.info().has_pair(Shape::box, Shape::box);
  for (const Vec3& spin : {Vec3{1, 2, 3}, Vec3{4, -1, 2}}) {
    Scene scene = rig.scene_of({.is_slab = has_box, .spin = spin, .dt = 0.005, .steps = 10});
    Body& body = scene.bodies[1];
    body.inertia = {0.02, 0.04, 0.05};
    // Only the axis is compared, which damping leaves alone.
    const double time = scene.world.dt * scene.world.steps;
    const Vec3 change = -time * spin_from(body, body.start, cross(spin, spin_momentum(body, body.start)));
    const double due = norm(direction(spin + change) - direction(spin));
    const Vec3 last = rig.flight(scene, 1).back().angular_velocity;
    if (norm(direction(last) - direction(spin)) > due / 50) return std::nullopt;
  }
  return Detected{"A tumbling body does not keep its angular momentum",
                  "there is no gyroscopic term, so a free body keeps its axis of spin",
                  [](Imitation& imitation) {
                    imitation.before_step.emplace_back([](solver::RigidBody& body) { body.euler = {}; });
                  }};
}

}  // namespace slipcheck::findings
