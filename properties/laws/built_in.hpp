#pragma once

#include "slipcheck/law.hpp"

namespace slipcheck {

// In the order in which the gate runs them.
std::vector<Law> built_in_laws();

// One file each.
Law free_flight_law();
Law normal_axis_invariance_law();
Law contact_angular_momentum_law();
Law cone_clamp_law();
Law rolling_end_state_law();
Law linear_momentum_law();
Law total_angular_momentum_law();
Law energy_law();
Law non_penetration_law();
Law no_adhesion_law();
Law restitution_law();
Law coulomb_slide_law();
Law stiction_law();
Law max_dissipation_law();
Law slide_stays_flat_law();
Law spin_down_law();
Law slide_spin_coupling_law();
Law rest_law();
Law isotropy_law();
Law mirror_law();
Law translation_law();
Law galilean_law();
Law body_order_law();
Law unit_scaling_law();
Law equivalent_setups_law();
Law determinism_law();
Law reference_agreement_law();
Law step_convergence_law();

}  // namespace slipcheck
