#pragma once

// The warning that `run` gives for steps whose contact problem was not solved.

#include <optional>
#include <span>
#include <string>

#include "engines/registry/configured_engine.hpp"

namespace slipcheck::cli {

// Which steps, how far off and what to try, or nothing if all converged. Each residual is the worst of
// `every` steps, as in a Trajectory.
std::optional<std::string> unconverged_warning(std::span<const double> residuals, int every, int steps,
                                               const ConfiguredEngine& engine);

}  // namespace slipcheck::cli
