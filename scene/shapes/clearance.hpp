#pragma once

#include <algorithm>

#include "scene/shapes/polyhedron.hpp"

namespace slipcheck {

// The distance from `point` to the nearest face's plane; negative outside.
inline double clearance_of(const Polyhedron& polyhedron, const Vec3& point) {
  const std::vector<Vec3>& corners = polyhedron.corners;
  double least = HUGE_VAL;
  for (const std::vector<int>& face : polyhedron.faces) {
    const Vec3& first = corners[face[0]];
    Vec3 area;
    for (std::size_t i = 2; i < face.size(); ++i)
      area += cross(corners[face[i - 1]] - first, corners[face[i]] - first);
    least = std::min(least, dot(first - point, direction(area)));
  }
  return least;
}

}  // namespace slipcheck
