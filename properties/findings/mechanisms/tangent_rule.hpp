#pragma once

#include <functional>

#include "properties/findings/probe_rig.hpp"
#include "properties/findings/tangents.hpp"

namespace slipcheck::findings {

// How far a kick is from what a mechanism gives, if its tangents are turned by `turn` (rad) from x and y.
using Misfit = std::function<double(const Kick& kick, double turn)>;

// Runs a sliding body's scene at several tilts, and returns the rule that fits its kicks best.
TangentRule fit_tangent_rule(ProbeRig& rig, const Scene& level, const Misfit& misfit);

}  // namespace slipcheck::findings
