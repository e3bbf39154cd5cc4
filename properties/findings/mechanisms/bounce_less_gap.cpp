// A contact across a gap both allows the gap to close and bounces, so the rebound is e u − δ / h.

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/coefficients.hpp"

namespace slipcheck::findings {

std::optional<Detected> probe_bounce_less_gap(ProbeRig& rig) {
  for (Setup setup :
       {Setup{.gap = 0.001, .velocity = {0, 0, -2}, .dt = 0.004, .steps = 2, .restitution = 0.8},
        Setup{.gap = 0.002, .velocity = {0, 0, -3}, .dt = 0.01, .steps = 2, .restitution = 0.5},
        Setup{.gap = 0.003, .velocity = {0, 0, -4}, .dt = 0.005, .steps = 2, .restitution = 0.7}}) {
    setup.gravity = 9.81;  // without it, some solvers wait until the bodies meet
    const double closing = setup.gap / setup.dt;
    const double across_gap = rebound_of(rig, rig.scene_of(setup));
    setup.gap = touching;
    const double lost = rebound_of(rig, rig.scene_of(setup)) - across_gap;
    if (std::abs(lost - closing) > closing / 10) return std::nullopt;
  }
  const auto subtract_gap = [](const Touch& touch) {
    for (int i = 0; i < touch.contact.count; ++i) {
      double& target = touch.contact.pair.target[i];
      if (target > 0) target -= std::max(touch.contact.points[i].gap, 0.0) / touch.dt;
    }
  };
  return Detected{
      "A bounce is too weak, by an amount that depends on where the step begins",
      "a contact across a gap takes gap / h off the rebound",
      [subtract_gap](Imitation& imitation) { imitation.after_restitution.emplace_back(subtract_gap); }};
}

}  // namespace slipcheck::findings
