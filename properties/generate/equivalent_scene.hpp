#pragma once

// The trials of `equivalent-shapes`.

#include "slipcheck/law.hpp"

namespace slipcheck {

// The parameter that is 1 if a flat surface's twin is a box, for an engine that has no plane.
constexpr const char* box_for_plane = "box_for_plane";

// One body slides, rolls, rests or lands on a floor, and either or both are described as another shape. Or a
// compound with an offset centre of mass stands on one point.
std::optional<Trial> draw_equivalent_shapes(Draw& draw, const EngineInfo& engine);

}  // namespace slipcheck
