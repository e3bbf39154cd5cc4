#pragma once

// What every trajectory must satisfy before a law looks at it.

#include <optional>
#include <string>

#include "slipcheck/law.hpp"

namespace slipcheck {

// Why `run` is not a trajectory of `scene` at all, which is an error of the engine and no violation.
std::optional<std::string> why_malformed(const Scene& scene, const Trajectory& run, int every = 1);

// The first state that no law permits: a non-finite one, an orientation that is no rotation, or a first
// frame that is not the scene's start. `run` must be well formed.
std::optional<Measure> impossible_state(const Scene& scene, const Trajectory& run);

}  // namespace slipcheck
