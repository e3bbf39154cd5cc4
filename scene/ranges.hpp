#pragma once

// The one statement of when a scene is within a profile's ranges.

#include <optional>
#include <string>

#include "slipcheck/profile.hpp"

namespace slipcheck {

// The least and the most that a scene has of each. Absent where it has no body of that kind.
struct SceneSpan {
  std::optional<ValueRange> size, mass, speed;  // of dynamic bodies
  double fastest = 0;                           // m/s: of any body, kinematic ones too
};
SceneSpan span_of(const Scene& scene);

// The first key of [range] that the scene is outside of, such as "friction", or nothing.
std::optional<std::string> key_out_of_range(const Scene& scene, const SceneRanges& ranges);

// The same for a further scene that a law derives from `original`. One that it rescales or refines on purpose
// is within any ranges.
std::optional<std::string> twin_key_out_of_range(const Scene& twin, const Scene& original,
                                                 SceneRanges ranges);

bool allows(const SceneRanges& ranges, Shape shape);

}  // namespace slipcheck
