// Euler's equations lack the term ω × I ω, so a tumbling body keeps its angular velocity and not its
// momentum.

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/acting_inertia.hpp"
#include "properties/measure/mechanics.hpp"

namespace slipcheck::findings {

std::optional<Detected> probe_no_gyroscopic_term(ProbeRig& rig) {
  // A box, if there is one, since an engine may give a ball a single moment of inertia.
  const bool has_box =
      rig.info().has_pair(Shape::box, Shape::plane) || rig.info().has_pair(Shape::box, Shape::box);
  constexpr Vec3 inertia{0.02, 0.04, 0.05};
  for (const Vec3& spin : {Vec3{1, 2, 3}, Vec3{4, -1, 2}}) {
    Scene scene = rig.scene_of({.is_slab = has_box, .spin = spin, .dt = 0.005, .steps = 10});
    Body& body = scene.bodies[1];
    body.inertia = inertia;
    // Only the axis is compared, which damping leaves alone.
    const double time = scene.world.dt * scene.world.steps;
    const Vec3 change = -time * spin_from(body, body.start, cross(spin, spin_momentum(body, body.start)));
    const double due = norm(direction(spin + change) - direction(spin));
    const Vec3 last = rig.flight(scene, 1).back().angular_velocity;
    if (norm(direction(last) - direction(spin)) > due / 50) return std::nullopt;
  }
  // With equal moments the term is zero, so they must act as unequal. A slab's are, even from its shape.
  constexpr double least_ratio = 1.2;  // chosen: the given ones have 2.5
  const std::optional<double> least = acting_moment(rig, {.is_slab = has_box}, inertia, {1, 0, 0});
  const std::optional<double> most = acting_moment(rig, {.is_slab = has_box}, inertia, {0, 0, 1});
  const bool has_unequal_moments = least && most ? *most > least_ratio * *least : has_box;
  if (!has_unequal_moments) return std::nullopt;
  return Detected{"A tumbling body does not keep its angular momentum",
                  "there is no gyroscopic term, so a free body keeps its axis of spin",
                  [](Imitation& imitation) {
                    imitation.before_step.emplace_back([](solver::RigidBody& body) { body.euler = {}; });
                  }};
}

}  // namespace slipcheck::findings
