// Restitution is added after friction has been solved, so the limit of friction counts only the impulse that
// stops the approach. In a sliding bounce J_t / J_n is then 1 / (1 + e) of what it is without restitution.

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/coefficients.hpp"

namespace slipcheck::findings {
namespace {

void leave_out_rebound(const Touch& touch) {
  double stopped = 0;
  double rebound = 0;
  for (int i = 0; i < touch.contact.count; ++i) {
    if (touch.contact.pair.target[i] <= 0) continue;
    stopped += std::max(-touch.opening_after(i), 0.0);
    rebound += touch.contact.pair.target[i];
  }
  if (rebound > 0) touch.contact.pair.friction *= stopped / (stopped + rebound);
}

}  // namespace

std::optional<Detected> probe_frictionless_bounce(ProbeRig& rig) {
  for (Setup setup : {bouncing(0.2, 0.4), bouncing(0.5, 0.9)}) {
    setup.velocity.x = 5;
    setup.friction = 0.3;
    const Vec3 lively = rig.kicks(rig.scene_of(setup)).front().velocity;
    setup.restitution = 0;
    const Vec3 dead = rig.kicks(rig.scene_of(setup)).front().velocity;
    // The normal impulse grows with the bounce, and friction stays as it was.
    if (!(lively.z > 1.2 * dead.z && std::abs(lively.x / dead.x - 1) < 0.02)) return std::nullopt;
  }
  return Detected{
      "A body that bounces while it slides loses too little of its slip",
      "the rebound is added after friction is solved, so it brings no friction of its own",
      [](Imitation& imitation) {
        imitation.friction_edits.push_back(scaling(1));  // so that each step starts from the scene's value
        imitation.after_restitution.emplace_back(leave_out_rebound);
      }};
}

}  // namespace slipcheck::findings
