// Each tangent is clamped to μ J_n by itself, so the limit is a square around Coulomb's circle.

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/friction_limit.hpp"

namespace slipcheck::findings {

std::optional<Detected> probe_square_friction_limit(ProbeRig& rig) {
  const FrictionLimit limit = friction_limit(rig);
  if (limit.outline != FrictionLimit::Outline::square_outside) return std::nullopt;
  return Detected{"Sliding friction depends on the heading, and is up to 41 % too strong",
                  "a square friction limit, which clamps each tangent to μ J_n by itself",
                  [tangents = tangents_of(rig, limit)](Imitation& imitation) {
                    imitation.model.friction = FrictionModel::pyramid;
                    imitation.tangents = tangents;
                  }};
}

}  // namespace slipcheck::findings
