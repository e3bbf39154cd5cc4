#pragma once

// Known mechanisms behind a failure. Each is returned only if the numbers fit its formula to
// within 5 % of the error, and otherwise nothing.

#include "properties/measure/contact_history.hpp"

namespace slipcheck {

struct Cause {
  std::string mechanism;  // as in Measure; empty if no formula fits
  std::string words;      // for people, and may hold measured numbers

  explicit operator bool() const { return !mechanism.empty(); }
};

// Gives `measure` this cause, unless it has one already. So a law tries its likeliest mechanism first.
void attribute(Measure& measure, Cause cause);

bool fits(double measured, double predicted);
bool fits(const Vec3& measured, const Vec3& predicted);

// A ball's gain of angular momentum about its contact point in one step, without the part along the normal.
Vec3 contact_momentum_change(const ContactHistory& history, int step);

// Why a ball's angular momentum about the contact point changed over steps [first, end).
Cause lever_arm_cause(const ContactHistory& history, int first, int end);

// Why a coefficient that was given as `given` acts as `measured`.
Cause combine_rule_cause(const char* symbol, double given, double measured);

// Why the friction impulse of a step has the wrong size or direction.
Cause square_limit_cause(const ContactHistory& history, int step);
Cause per_axis_mass_cause(const ContactHistory& history, int step);

// Why a sliding body left the floor at or before `step`.
Cause lift_cause(const ContactHistory& history, int step);

// Why two bodies that were apart in the frame `before` have the velocities of `after`, and not those of
// `unhindered`, with which they would not have met.
Cause ghost_contact_cause(const Scene& scene, std::array<int, 2> pair, const Frame& before,
                          const Frame& unhindered, const Frame& after);

// For Measure::contact: the gap at the start of the step in which a run left its twin.
std::string gap_before_parting(double gap, int step);

}  // namespace slipcheck
