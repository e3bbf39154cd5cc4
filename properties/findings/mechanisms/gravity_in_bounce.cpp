// The approach speed of a bounce is taken after the step's gravity has been added.

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/reflected_gravity.hpp"

namespace slipcheck::findings {

std::optional<Detected> probe_gravity_in_bounce(ProbeRig& rig) {
  const std::optional<ReflectedGravity> reflected = reflected_gravity(rig);
  const auto is_whole = [](double share) { return std::abs(share - 1) < reflection_tolerance; };
  if (!reflected || !is_whole(reflected->floor_first) || !is_whole(reflected->floor_second))
    return std::nullopt;
  return Detected{"Bounces go too high",
                  "the step's gravity counts as approach speed, which adds e g h to a rebound",
                  [](Imitation& imitation) {
                    imitation.after_forces.emplace_back(
                        [](solver::RigidBody& body, double /*dt*/) { body.approach = body.velocity; });
                  }};
}

}  // namespace slipcheck::findings
