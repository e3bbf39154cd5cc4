#pragma once

// The first impact of a contact history, over the few steps in which engines complete one: some bounce at
// the gap, some after overlap, and some close the gap first and bounce a step later.
//
// A body that turns during those steps meets the support in another attitude. At a point with lever arm a,
// the inverse effective mass along the normal is
//
//   W = (1 + b²) / m,    b = √m |I^(−1/2) (a × n)| ≤ λ = r √(m / I_min).
//
// Turning by a small angle φ changes b by at most λ φ, and so changes W by the share
// 2 b Δb / (1 + b²) ≤ λ φ. With φ = h ω in each step, the impulse may differ by the share
//
//   turning = 2 Σ h (λ ω of the body + λ ω of the support).
//
// The factor 2 is chosen. It is a margin for the changes that the same turn makes to the point's approach
// speed and to the arm of the impulse. A ball has λ = 0, since a × n is zero in every attitude. On a rim the
// point also moves over the body, so ContactState::wander is added to r.

#include "properties/measure/contact_history.hpp"

namespace slipcheck {

struct Impact {
  static constexpr int steps = 3;

  int first = 0;      // the step with the first impulse, or else the one after the first overlap
  StepImpulse total;  // the sum over its steps
  // The share by which a first-order engine's result may differ, because the body or its support
  // turns while the impact lasts. Zero for a ball on a floor.
  double turning = 0;

  int end() const { return first + steps; }
};

// Nothing if the run has no whole impact, or a second corner or end comes near during it.
std::optional<Impact> read_impact(const ContactHistory& history);

// Chosen: each of a face's four corners may be off by the allowance, and their errors are added.
constexpr double corners_of_a_face = 4;

// Chosen: the most substeps whose ends the laws keep clear of.
constexpr int most_substeps = 8;

// Whether a step or a substep ends within `width` of `phase`, both in steps. If a face arrives just then,
// rounding decides which corners touch.
bool ends_a_substep(double phase, double width);

}  // namespace slipcheck
