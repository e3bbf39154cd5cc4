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
  };
}

}  // namespace slipcheck
