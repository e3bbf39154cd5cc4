#pragma once

#include <span>
#include <vector>

#include "slipcheck/scene.hpp"

namespace slipcheck {

// Adds the triangles that cover a polygon, which may be concave, and that wind as it does.
void cut_into_triangles(std::vector<int> polygon, std::span<const Vec3> points,
                        std::vector<Triangle>& triangles);

}  // namespace slipcheck
