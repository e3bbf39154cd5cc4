#pragma once

#include <span>

#include "scene/shapes/surface.hpp"

namespace slipcheck {

// The triangles with only the points that they use, each place once, in the order of first use.
Surface welded(std::span<const Vec3> points, std::span<const Triangle> triangles);

}  // namespace slipcheck
