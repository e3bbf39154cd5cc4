#include "scene/shapes/weld.hpp"

#include <map>

namespace slipcheck {

Surface welded(std::span<const Vec3> points, std::span<const Triangle> triangles) {
  std::map<std::array<double, 3>, int> places;
  Surface surface;
  for (Triangle triangle : triangles) {
    for (int& index : triangle) {
      const Vec3& point = points[index];
      const auto [place, is_new] =
          places.try_emplace({point.x, point.y, point.z}, static_cast<int>(surface.points.size()));
      if (is_new) surface.points.push_back(point);
      index = place->second;
    }
    surface.triangles.push_back(triangle);
  }
  return surface;
}

}  // namespace slipcheck
