#pragma once

// Boxes in place of planes, for an engine that has none.

#include "slipcheck/engine.hpp"

namespace slipcheck {

// Whether the scene has a plane, and the engine would run it if its planes were boxes, but not as it is.
bool needs_box_floors(const EngineInfo& engine, const Scene& scene);

// Each plane becomes a box with its top in that plane, which is twice as wide as `run` needs.
Scene with_box_floors(Scene scene, const Trajectory& run);

}  // namespace slipcheck
