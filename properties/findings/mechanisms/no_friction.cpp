// No friction acts, whatever μ is. An adapter that does not pass μ on can give that.

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/coefficients.hpp"

namespace slipcheck::findings {

std::optional<Detected> probe_no_friction(ProbeRig& rig) {
  if (!is_absent(rig, friction_probe)) return std::nullopt;
  return Detected{"There is no friction",
                  "a sliding body meets no friction, at every μ, size, mass and step tried",
                  [](Imitation& imitation) { imitation.friction_edits.push_back(scaling(0)); }};
}

}  // namespace slipcheck::findings
