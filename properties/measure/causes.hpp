#pragma once

// Known mechanisms behind a failure. Each returns its words only if the numbers fit its formula to
// within 5 % of the error, and otherwise nothing.

#include "properties/measure/encounter.hpp"

namespace slipcheck {

bool fits(double measured, double predicted);
bool fits(const Vec3& measured, const Vec3& predicted);

// A ball's gain of angular momentum about its contact point in one step, without the part along the normal.
Vec3 contact_momentum_change(const Encounter& encounter, int step);

// Why a ball's angular momentum about the contact point changed over steps [first, end).
std::string lever_arm_cause(const Encounter& encounter, int first, int end);

// Why a coefficient that was given as `given` acts as `measured`.
std::string combine_rule_cause(const char* symbol, double given, double measured);

// Why the friction impulse of a step has the wrong size or direction.
std::string square_limit_cause(const Encounter& encounter, int step);
std::string per_axis_mass_cause(const Encounter& encounter, int step);

// Why a sliding body left the floor at or before `step`.
std::string lift_cause(const Encounter& encounter, int step);

}  // namespace slipcheck
