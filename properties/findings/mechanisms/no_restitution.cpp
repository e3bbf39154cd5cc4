// Nothing bounces, though the engine declares restitution. An adapter that does not pass e on can give that.

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/coefficients.hpp"

namespace slipcheck::findings {

std::optional<Detected> probe_no_restitution(ProbeRig& rig) {
  if (!is_absent(rig, restitution_probe)) return std::nullopt;
  return Detected{"Nothing bounces", "a body that lands does not rebound, at every e and speed tried",
                  [](Imitation& imitation) { imitation.restitution_edits.push_back(scaling(0)); }};
}

}  // namespace slipcheck::findings
