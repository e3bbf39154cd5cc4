#include "properties/laws/built_in.hpp"

namespace slipcheck {

std::vector<Law> built_in_laws() {
  return {
      free_flight_law(),
      normal_axis_invariance_law(),
      contact_angular_momentum_law(),
      cone_clamp_law(),
      rolling_end_state_law(),
      linear_momentum_law(),
      total_angular_momentum_law(),
      energy_law(),
      non_penetration_law(),
      no_adhesion_law(),
      restitution_law(),
      coulomb_slide_law(),
      stiction_law(),
      max_dissipation_law(),
      slide_stays_flat_law(),
      spin_down_law(),
      slide_spin_coupling_law(),
      rest_law(),
      isotropy_law(),
      mirror_law(),
      translation_law(),
      galilean_law(),
      body_order_law(),
      unit_scaling_law(),
      equivalent_setups_law(),
      determinism_law(),
      reference_agreement_law(),
      step_convergence_law(),
  };
}

}  // namespace slipcheck
