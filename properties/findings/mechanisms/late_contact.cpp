// Contacts are looked for only within some reach at the start of a step, whatever the speed. A faster body is
// found when it already overlaps, or not at all.

#include <fmt/format.h>

#include "properties/findings/mechanism.hpp"
#include "properties/measure/mechanics.hpp"

namespace slipcheck::findings {
namespace {

constexpr double probe_dt = 0.01;

// Whether a body that would end its step half its radius deep does so, unhindered.
bool is_found_late(ProbeRig& rig, double gap, double size) {
  const double speed = (gap + size / 2) / probe_dt;
  const Scene scene = rig.scene_of({.size = size, .gap = gap, .velocity = {0, 0, -speed}, .dt = probe_dt});
  const Kick kick = rig.kicks(scene).front();
  const double fall = scene.bodies[1].start.position.z - kick.after.position.z;
  return std::abs(kick.velocity.z) < 1e-3 * speed && fall > gap + size / 4;
}

// As a share of the body's size, to within a tenth.
double reach_over_size(ProbeRig& rig) {
  double found = 1e-3;
  double missed = 0.064;
  if (is_found_late(rig, found * Setup{}.size, Setup{}.size)) return 0;
  for (int halving = 0; halving < 5; ++halving) {
    const double middle = std::sqrt(found * missed);
    (is_found_late(rig, middle * Setup{}.size, Setup{}.size) ? missed : found) = middle;
  }
  return std::sqrt(found * missed);
}

}  // namespace

std::optional<Detected> probe_late_contact(ProbeRig& rig) {
  if (!is_found_late(rig, 0.1, 0.25) || !is_found_late(rig, 0.3, 0.5)) return std::nullopt;
  const bool reaches_as_asked = !is_found_late(rig, 0.9 * World{}.speculative_distance, 0.1);
  const double reach = reaches_as_asked ? 0 : reach_over_size(rig);
  const auto set_reach = [reach](Scene& scene) {
    double smallest = HUGE_VAL;
    for (const Body& body : scene.bodies) {
      if (is_dynamic(body)) smallest = std::min(smallest, outer_radius(body));
    }
    scene.world.speculative_distance = smallest < HUGE_VAL ? reach * smallest : 0;
  };
  const std::string within = reaches_as_asked ? "within the speculative distance"
                             : reach > 0      ? fmt::format("within {:.0f} % of a body's size", 100 * reach)
                                              : "once the bodies overlap";
  return Detected{"Fast bodies sink into each other, or pass through",
                  fmt::format("a contact is found only {}, however fast they close", within),
                  [=](Imitation& imitation) {
                    imitation.model.detect = Detection::fixed;
                    if (!reaches_as_asked) imitation.scene_edits.emplace_back(set_reach);
                  }};
}

}  // namespace slipcheck::findings
