#pragma once

// The moment of inertia with which a body really turns, whatever the scene gave it.

#include "properties/findings/probe_rig.hpp"

namespace slipcheck::findings {

// Of the scene's second body in flight, about the world's `axis`, along which its given moment is `given`.
// The engine must have loads.
double moment_under_torque(ProbeRig& rig, const Scene& scene, const Vec3& axis, double given);

// Of the body that `setup` describes, given `inertia`, about its principal `axis`. A torque measures it, or
// else the friction on a ball. Nothing if the engine allows neither.
std::optional<double> acting_moment(ProbeRig& rig, const Setup& setup, const Vec3& inertia, const Vec3& axis);

}  // namespace slipcheck::findings
