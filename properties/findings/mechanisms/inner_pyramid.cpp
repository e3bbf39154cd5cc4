// The limit is a square whose corners lie on Coulomb's circle.

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/friction_limit.hpp"

namespace slipcheck::findings {

std::optional<Detected> probe_inner_pyramid(ProbeRig& rig) {
  const FrictionLimit limit = friction_limit(rig);
  if (limit.outline != FrictionLimit::Outline::square_inside) return std::nullopt;
  const auto imitate = [tangents = tangents_of(rig, limit)](Imitation& imitation) {
    imitation.model.friction = FrictionModel::pyramid;
    imitation.pyramid_is_inside = true;
    imitation.tangents = tangents;
  };
  return Detected{"Sliding friction depends on the heading, and is up to 29 % too weak",
                  "the friction limit is a pyramid inside the cone", imitate};
}

}  // namespace slipcheck::findings
