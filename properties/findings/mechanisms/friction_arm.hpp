#pragma once

// The arm at which friction turns a ball, which shows both its inertia and where the impulse acts.

#include "properties/findings/probe_rig.hpp"

namespace slipcheck::findings {

// A ball that slides and lands within its one step, from `gap` (m). `body` gives its shape, size and mass.
Setup glancing(double gap, const Setup& body = {});

// I |Δω| / (m |Δv_t|), with the scene's I (m). Nothing if the ball got no friction.
std::optional<double> friction_arm(ProbeRig& rig, const Scene& scene, int ball);

}  // namespace slipcheck::findings
