#pragma once

// Known mechanisms behind a failure of free flight: a speed cap, a missing gyroscopic term, or damping.

#include "properties/measure/causes.hpp"

namespace slipcheck {

// Why the first dynamic body did not keep its angular momentum, or else its velocity.
Cause flight_cause(const Scene& scene, const Trajectory& run, bool angular);

}  // namespace slipcheck
