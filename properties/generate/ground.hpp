#pragma once

// Ground of other shapes than a plane or a box. Triangles are anticlockwise as seen from above.

#include <optional>

#include "slipcheck/draw.hpp"
#include "slipcheck/engine.hpp"

namespace slipcheck {

inline constexpr std::array ground_shapes{Shape::cylinder, Shape::hull, Shape::compound, Shape::mesh,
                                          Shape::heightfield};

// An unturned box as a body of one of those shapes, whose flat top holds the box's. Any edges within that top
// pass within about `near` of its middle.
Body recast_box(Draw& draw, Body box, Shape shape, double near);

// A fixed heightfield of 40 triangles, or a mesh of 32 whose outer cells are long. Slopes are up to 1 in 2.
Body draw_bumps(Draw& draw, Shape shape, double size);

// Fixed ground for a body of this shape and size, with its lowest points at z = 0 or above. A mesh or
// heightfield is mostly bumpy. Nothing in half of all draws, and without any draw if the engine has no such
// pair.
std::optional<Body> sometimes_draw_ground(Draw& draw, const EngineInfo& engine, Shape moving, double size);

}  // namespace slipcheck
