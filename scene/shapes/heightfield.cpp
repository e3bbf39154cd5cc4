// A surface over a grid in the body's x and y, with two triangles in each cell.

#include "scene/shapes/polyhedron.hpp"
#include "scene/shapes/shapes.hpp"
#include "scene/shapes/surface.hpp"

namespace slipcheck {
namespace {

double heightfield_support(const Body& heightfield, const Vec3& unit) {
  return support_of(heightfield_surface(heightfield).points, unit);
}

}  // namespace

Surface heightfield_surface(const Body& heightfield) {
  const auto rows = static_cast<int>(heightfield.heights.size());
  const auto columns = rows > 0 ? static_cast<int>(heightfield.heights[0].size()) : 0;
  const auto [dx, dy] = heightfield.cell;
  Surface surface;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      surface.points.push_back({(column - (columns - 1) / 2.0) * dx, (row - (rows - 1) / 2.0) * dy,
                                heightfield.heights[row][column]});
      if (row + 1 == rows || column + 1 == columns) continue;
      const int here = row * columns + column;
      surface.triangles.push_back({here, here + 1, here + columns + 1});
      surface.triangles.push_back({here, here + columns + 1, here + columns});
    }
  }
  return surface;
}

constinit const ShapeModel heightfield_model{.name = "heightfield",
                                             .size_keys = {},
                                             .bounded = true,
                                             .solid = false,
                                             .convex = false,
                                             .volume = no_volume,
                                             .solid_inertia = no_inertia,
                                             .inradius = no_inradius,
                                             .widths = widths_by_support,
                                             .support = heightfield_support};

}  // namespace slipcheck
