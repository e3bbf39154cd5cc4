#include "scene/validate_shape.hpp"

#include <algorithm>

#include "scene/shapes/compound.hpp"
#include "scene/shapes/polyhedron.hpp"
#include "scene/shapes/shapes.hpp"
#include "scene/shapes/surface.hpp"

namespace slipcheck {
namespace {

void check_hull(Inspector& check, const Body& hull) {
  if (hull.points.size() < 4) {
    check.refuse("points", fmt::format("the hull is {}; expected at least 4 points, found {}",
                                       hull.points.empty() ? "empty" : "flat", hull.points.size()));
  }
  for (const Vec3& point : hull.points) check.finite("points", point);
  if (check.fault()) return;
  const Vec3 widths = hull_model.widths(hull);
  const double inradius = hull_model.inradius(hull);
  if (!(inradius > limits::thinnest_hull / 2 * std::max({widths.x, widths.y, widths.z}))) {
    check.refuse("points",
                 fmt::format("the hull is flat: its points lie in one plane, to within {} of its width; "
                             "give it a thickness, or make it a mesh",
                             limits::thinnest_hull));
    return;
  }
  check.positive("points", inradius);
  const std::size_t corners = convex_hull(hull.points)->corners.size();
  if (corners > limits::hull_corners) {
    check.refuse("points", fmt::format("the hull has {} corners, and the limit is {}; simplify it", corners,
                                       limits::hull_corners));
  }
}

void check_triangle_count(Inspector& check, const char* key, std::size_t count) {
  if (count > limits::triangles)
    check.refuse(key, fmt::format("{} triangles are too many; the limit is {}", count, limits::triangles));
}

void check_mesh(Inspector& check, const Body& mesh) {
  if (mesh.triangles.empty()) check.refuse("triangles", "the mesh is empty; expected at least one triangle");
  check_triangle_count(check, "triangles", mesh.triangles.size());
  if (mesh.points.empty()) check.refuse("points", "the mesh is empty; expected at least 3 points");
  for (const Vec3& point : mesh.points) check.finite("points", point);
  for (std::size_t i = 0; i < mesh.triangles.size() && !check.fault(); ++i) {
    for (const int index : mesh.triangles[i]) {
      if (index >= 0 && index < std::ssize(mesh.points)) continue;
      check.refuse("triangles",
                   fmt::format("triangle {} has the index {}, which is out of range; the {} points "
                               "count from 0 to {}",
                               i, index, mesh.points.size(), mesh.points.size() - 1));
    }
  }
  if (!check.fault() && surface_of(mesh).triangles.empty())
    check.refuse("triangles", "the mesh is empty: none of its triangles has an area");
}

void check_heightfield(Inspector& check, const Body& field) {
  const std::size_t rows = field.heights.size();
  const std::size_t columns = rows > 0 ? field.heights[0].size() : 0;
  for (std::size_t row = 0; row < rows && !check.fault(); ++row) {
    if (field.heights[row].size() != columns) {
      check.refuse("heights",
                   fmt::format("the rows differ in length: row 0 has {} heights, and row {} has {}", columns,
                               row, field.heights[row].size()));
    }
    for (const double height : field.heights[row]) check.finite("heights", height);
  }
  if (rows < 2 || columns < 2) {
    check.refuse("heights",
                 fmt::format("expected at least 2 rows of 2 heights, found {} of {}", rows, columns));
    return;
  }
  check_triangle_count(check, "heights", 2 * (rows - 1) * (columns - 1));
  for (const double spacing : field.cell) check.positive("cell", spacing);
}

// Whether the shape is one of the enumerators.
bool check_sizes(Inspector& check, const Body& body) {
  if (!is_known(body.shape)) {
    check.refuse("shape", fmt::format("there is no shape with the value {}", static_cast<int>(body.shape)));
    return false;
  }
  for (const SizeKey* key : model_of(body.shape).size_keys) {
    if (key->length != nullptr) check.positive(key->name, body.*key->length);
    if (key->lengths != nullptr) check.positive(key->name, body.*key->lengths);
  }
  return true;
}

void check_part(Inspector& check, const Part& part) {
  const Body body = body_of(part);
  if (!check_sizes(check, body)) return;
  const ShapeModel& shape = model_of(part.shape);
  if (!shape.solid || !shape.convex) {
    check.refuse("shape",
                 fmt::format("a {} cannot be a part; expected a convex solid: box, capsule, cylinder, "
                             "hull or sphere",
                             shape.name));
  }
  if (part.shape == Shape::hull) check_hull(check, body);
  check.finite("position", part.position);
  check.unit("orientation", part.orientation);
}

void check_compound(Inspector& check, const Body& compound) {
  const std::size_t count = compound.parts.size();
  if (count == 0)
    check.refuse("part", "the compound has no parts; expected a [[body.part]], or a file with faces");
  if (count > limits::parts)
    check.refuse("part", fmt::format("{} parts are too many; the limit is {}", count, limits::parts));
  for (std::size_t i = 0; i < count && !check.fault(); ++i) {
    check.enter_part(i);
    check_part(check, compound.parts[i]);
  }
  check.enter_part(std::nullopt);
}

}  // namespace

void check_shape(Inspector& check, const Body& body) {
  if (!check_sizes(check, body)) return;
  const ShapeModel& shape = model_of(body.shape);
  if (!shape.solid && body.motion == Motion::dynamic) {
    check.refuse("motion", fmt::format("a {} {} and cannot be dynamic; expected static or kinematic{}",
                                       shape.name, shape.bounded ? "has no volume" : "is unbounded",
                                       body.shape == Shape::mesh ? ", or the shape hull or compound" : ""));
  }
  if (body.shape == Shape::hull) check_hull(check, body);
  if (body.shape == Shape::compound) check_compound(check, body);
  if (body.shape == Shape::mesh) check_mesh(check, body);
  if (body.shape == Shape::heightfield) check_heightfield(check, body);
}

std::size_t count_geometry_numbers(const Body& body) {
  constexpr std::size_t per_part = 10;  // its sizes and its pose
  std::size_t count = 0;
  if (body.shape == Shape::hull) count = 3 * body.points.size();
  if (body.shape == Shape::mesh) count = 3 * (body.points.size() + body.triangles.size());
  if (body.shape == Shape::heightfield) {
    for (const std::vector<double>& row : body.heights) count += row.size();
  }
  if (body.shape == Shape::compound) {
    for (const Part& part : body.parts)
      count += per_part + (part.shape == Shape::hull ? 3 * part.points.size() : 0);
  }
  return count;
}

}  // namespace slipcheck
