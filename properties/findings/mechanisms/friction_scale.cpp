// The friction that acts is a fixed multiple of the one given.

#include <fmt/format.h>

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/coefficients.hpp"

namespace slipcheck::findings {

std::optional<Detected> probe_friction_scale(ProbeRig& rig) {
  const std::optional<CoefficientFit> fit = fit_coefficient(rig, friction_probe);
  if (!fit || !fit->is_scaled()) return std::nullopt;
  return Detected{
      "Friction is " + departure_text(fit->scale),
      fmt::format("μ acts as {:.4g} times its value, at every size, mass and step tried", fit->scale),
      [scale = fit->scale](Imitation& imitation) { imitation.friction_edits.push_back(scaling(scale)); }};
}

}  // namespace slipcheck::findings
