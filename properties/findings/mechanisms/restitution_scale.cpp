// The restitution that acts is a fixed multiple of the one given.

#include <fmt/format.h>

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/coefficients.hpp"

namespace slipcheck::findings {

std::optional<Detected> probe_restitution_scale(ProbeRig& rig) {
  const std::optional<CoefficientFit> fit = fit_coefficient(rig, restitution_probe);
  if (!fit || !fit->is_scaled()) return std::nullopt;
  const ValueEdit edit = scaling(fit->scale);
  return Detected{
      "Restitution is " + departure_text(fit->scale),
      fmt::format("a rebound is {:.4g} e times the approach speed, whatever e and the speed", fit->scale),
      [edit](Imitation& imitation) { imitation.restitution_edits.push_back(edit); }};
}

}  // namespace slipcheck::findings
