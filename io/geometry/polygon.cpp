// Ear clipping. tinyobjloader's own cuts a quad along its shorter diagonal, even where that lies outside it.

#include "io/geometry/polygon.hpp"

#include <algorithm>

namespace slipcheck {

void cut_into_triangles(std::vector<int> polygon, std::span<const Vec3> points,
                        std::vector<Triangle>& triangles) {
  const auto area = [&](int a, int b, int c) { return cross(points[b] - points[a], points[c] - points[a]); };
  Vec3 normal;
  for (std::size_t i = 2; i < polygon.size(); ++i) normal += area(polygon[0], polygon[i - 1], polygon[i]);
  const auto turn = [&](int a, int b, int c) { return dot(area(a, b, c), normal); };
  // A convex corner whose triangle holds no other corner.
  const auto is_ear = [&](int a, int b, int c) {
    return turn(a, b, c) > 0 && std::ranges::none_of(polygon, [&](int other) {
             const Vec3& place = points[other];
             return place != points[a] && place != points[b] && place != points[c] &&
                    turn(a, b, other) >= 0 && turn(b, c, other) >= 0 && turn(c, a, other) >= 0;
           });
  };
  std::size_t corner = 1;
  std::size_t misses = 0;
  while (polygon.size() >= 3) {
    const std::size_t count = polygon.size();
    corner %= count;
    const Triangle cut{polygon[(corner + count - 1) % count], polygon[corner], polygon[(corner + 1) % count]};
    // A polygon without an ear has no area or crosses itself, and then any cut will do.
    if (count > 3 && misses < count && !is_ear(cut[0], cut[1], cut[2])) {
      ++misses;
      ++corner;
      continue;
    }
    triangles.push_back(cut);
    polygon.erase(polygon.begin() + static_cast<std::ptrdiff_t>(corner));
    if (misses < count) misses = 0;
  }
}

}  // namespace slipcheck
