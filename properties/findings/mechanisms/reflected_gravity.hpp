#pragma once

// How much of a step's gravity a bounce reflects: k in v⁺ = e (u + k g h), which should be 0.

#include "properties/findings/probe_rig.hpp"

namespace slipcheck::findings {

struct ReflectedGravity {
  double floor_first = 0;  // k when the floor is created before the body
  double floor_second = 0;
};

// Chosen: k is measured to about 0.01, and the usual values are whole numbers.
constexpr double reflection_tolerance = 0.15;

// Nothing unless unlike e, g and h agree on each k.
std::optional<ReflectedGravity> reflected_gravity(ProbeRig& rig);

}  // namespace slipcheck::findings
