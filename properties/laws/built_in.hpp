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

}  // namespace slipcheck
