#pragma once

// The first impact of an encounter, over the few steps in which engines complete one: some bounce at the
// gap, some after overlap, and some close the gap first and bounce a step later.

#include "properties/measure/contact_history.hpp"

namespace slipcheck {

struct Impact {
  static constexpr int steps = 3;

  int first = 0;  // the step with the first impulse, or else the one after the first overlap
  StepImpulse total;
  // The share by which a first-order engine's result may differ, because the body or its support
  // turns while the impact lasts. Zero for a ball on a floor.
  double turning = 0;

  int end() const { return first + steps; }
};

// Nothing if the run has no whole impact, or a second corner or end comes near during it.
std::optional<Impact> read_impact(const ContactHistory& history);

}  // namespace slipcheck
