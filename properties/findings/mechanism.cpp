#include "properties/findings/mechanism.hpp"

#include <fmt/format.h>

#include <array>

namespace slipcheck::findings {

std::span<const Mechanism> all_mechanisms() {
  static constexpr std::array table{
      Mechanism{"combine-rule", probe_combine_rule},
      Mechanism{"friction-scale", probe_friction_scale},
      Mechanism{"restitution-scale", probe_restitution_scale},
      Mechanism{"no-friction", probe_no_friction},
      Mechanism{"no-restitution", probe_no_restitution},
      Mechanism{"inertia-from-shape", probe_inertia_from_shape},
      Mechanism{"inertia-scale", probe_inertia_scale},
      Mechanism{"damping", probe_damping},
      Mechanism{"no-gyroscopic-term", probe_no_gyroscopic_term},
      Mechanism{"gravity-in-bounce", probe_gravity_in_bounce},
      Mechanism{"body-order-sign", probe_body_order_sign},
      Mechanism{"bounce-less-gap", probe_bounce_less_gap},
      Mechanism{"frictionless-bounce", probe_frictionless_bounce},
      Mechanism{"square-friction-limit", probe_square_friction_limit},
      Mechanism{"inner-pyramid", probe_inner_pyramid},
      Mechanism{"per-axis-mass", probe_per_axis_mass},
      Mechanism{"patch-friction", probe_patch_friction},
      Mechanism{"lever-arm", probe_lever_arm},
      Mechanism{"overlap-push", probe_overlap_push},
      Mechanism{"ghost-contact", probe_ghost_contact},
      Mechanism{"late-contact", probe_late_contact, true},
      Mechanism{"soft-contact", probe_soft_contact},
  };
  return table;
}

std::string departure_text(double scale) {
  return fmt::format("{:g} % too {}", std::round(1000 * std::abs(scale - 1)) / 10,
                     scale > 1 ? "high" : "low");
}

std::optional<Detected> detect(const Mechanism& mechanism, ProbeRig& rig) {
  try {
    return mechanism.probe(rig);
  } catch (const ProbeDeclined&) {
    return std::nullopt;
  }
}

}  // namespace slipcheck::findings
