#pragma once

#include "slipcheck/profile.hpp"

namespace slipcheck {

// What fit_to_ranges makes of a scene, even if that is still outside a range.
Scene nearest_to_ranges(Scene scene, const SceneRanges& ranges);

}  // namespace slipcheck
