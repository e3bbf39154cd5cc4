#include "properties/laws/built_in.hpp"
#include "properties/generate/repertoire.hpp"

// One line for each law. NAME.cpp defines laws::NAME::law(), in a namespace of its own so that the files
// can be compiled as one.
// clang-format off
#define SLIPCHECK_EACH_LAW(DO) \
  DO(free_flight) \
  DO(normal_axis_invariance) \
  DO(contact_angular_momentum) \
  DO(cone_clamp) \
  DO(rolling_end_state) \
  DO(linear_momentum) \
  DO(total_angular_momentum) \
  DO(energy) \
  DO(non_penetration) \
  DO(no_adhesion) \
  DO(restitution) \
  DO(coulomb_slide) \
  DO(stiction) \
  DO(max_dissipation) \
  DO(slide_stays_flat) \
  DO(spin_down) \
  DO(slide_spin_coupling) \
  DO(rest) \
  DO(isotropy) \
  DO(mirror) \
  DO(translation) \
  DO(galilean) \
  DO(body_order) \
  DO(unit_scaling) \
  DO(equivalent_setups) \
  DO(materials) \
  DO(determinism) \
  DO(reference_agreement) \
  DO(step_convergence) \
  DO(central_impact) \
  DO(near_miss) \
  DO(seam) \
  DO(fast_impact) \
  DO(long_rest) \
  DO(rolling_resistance) \
  DO(equivalent_shapes)
// clang-format on

#define SLIPCHECK_DECLARE(name)     \
  namespace slipcheck::laws::name { \
  Law law();                        \
  }
#define SLIPCHECK_LIST(name) laws::name::law(),

SLIPCHECK_EACH_LAW(SLIPCHECK_DECLARE)

std::vector<slipcheck::Law> slipcheck::built_in_laws() {
  std::vector<Law> all{SLIPCHECK_EACH_LAW(SLIPCHECK_LIST)};
  for (Law& law : all) {
    law.generate = mostly_basic(std::move(law.generate));
    law.explore = mostly_basic(std::move(law.explore));
  }
  return all;
}
