#include "io/case_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/geometry/geometry_file.hpp"
#include "scene/shapes/compound.hpp"
#include "scene/shapes/polyhedron.hpp"
#include "scene/shapes/shapes.hpp"
#include "scene/shapes/weld.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

std::vector<std::string> keys_of_shape(Shape shape) {
  if (shape == Shape::hull) return {"points", "file", "scale"};
  if (shape == Shape::mesh) return {"points", "triangles", "file", "scale"};
  if (shape == Shape::heightfield) return {"heights", "cell"};
  if (shape == Shape::compound) return {"part", "file", "scale"};
  std::vector<std::string> keys;
  for (const SizeKey* key : model_of(shape).size_keys) keys.emplace_back(key->name);
  return keys;
}

Shape read_shape_word(const TomlTable& table) {
  std::vector<std::string> names;
  for (const Shape shape : all_shapes()) names.emplace_back(name_of(shape));
  return all_shapes()[table.keyword("shape", names)];
}

void refuse_keys_of_other_shapes(const TomlTable& table, Shape shape) {
  static const std::vector<std::string> all = shape_keys();
  const std::vector<std::string> own = keys_of_shape(shape);
  for (const std::string& key : all) {
    if (key != "shape" && table.has(key) && std::ranges::count(own, key) == 0)
      table.refuse(key, fmt::format("a {} has no {}", name_of(shape), key));
  }
}

std::vector<Vec3> read_points(const TomlTable& table) {
  if (!table.has("points")) table.refuse("points", "missing; expected a list of [x, y, z], or else a 'file'");
  std::vector<Vec3> points;
  for (const std::vector<double>& row : table.rows("points", 3)) points.push_back({row[0], row[1], row[2]});
  return points;
}

std::vector<Triangle> read_triangles(const TomlTable& table) {
  std::vector<Triangle> triangles;
  for (const std::vector<double>& row : table.rows("triangles", 3)) {
    for (const double index : row) {
      if (index == std::floor(index) && std::abs(index) <= std::numeric_limits<int>::max()) continue;
      table.refuse("triangles",
                   fmt::format("triangle {} has {}; expected the index of a point", triangles.size(), index));
    }
    triangles.push_back({static_cast<int>(row[0]), static_cast<int>(row[1]), static_cast<int>(row[2])});
  }
  return triangles;
}

// Only the corners, so that a scanned object makes a small case. Flat points stay, for find_fault to refuse.
std::vector<Vec3> corners_among(const std::vector<Vec3>& points) {
  const auto hull = convex_hull(points);
  return hull ? hull->corners : points;
}

Body shape_from(const GeometryFile& file, Shape shape) {
  Body body;
  if (shape == Shape::hull) body.points = corners_among(file.surface.points);
  if (shape == Shape::mesh) {
    Surface surface = welded(file.surface.points, file.surface.triangles);
    body.points = std::move(surface.points);
    body.triangles = std::move(surface.triangles);
  }
  if (shape == Shape::compound) {
    for (const Surface& object : objects_of(file))
      body.parts.push_back({.shape = Shape::hull, .points = corners_among(object.points)});
  }
  return body;
}

}  // namespace

std::vector<std::string> shape_keys() {
  std::vector<std::string> keys{"shape"};
  for (const Shape shape : all_shapes()) {
    for (const std::string& key : keys_of_shape(shape)) {
      if (std::ranges::count(keys, key) == 0) keys.push_back(key);
    }
  }
  return keys;
}

void refuse_foreign_shape_keys(const TomlTable& table) {
  for (const auto& [key, advice] :
       {std::pair("height", "give half of it as 'half_length', or 'heights' for a heightfield"),
        {"length", "give half of it as 'half_length'"},
        {"mesh", "name an OBJ or STL file with 'file'"}}) {
    if (table.has(key)) table.refuse(key, fmt::format("unknown key; {}", advice));
  }
}

bool names_a_file(const TomlTable& body) {
  return body.has("file") ||
         std::ranges::any_of(body.tables("part"), [](const TomlTable& part) { return part.has("file"); });
}

void ShapeReader::read(const TomlTable& table, Body& body, Warnings& warnings) {
  body.shape = read_shape_word(table);
  read_geometry(table, body);
  for (const TomlTable& part : table.tables("part")) body.parts.push_back(read_part(part, warnings));
}

// All but the [[body.part]] tables.
void ShapeReader::read_geometry(const TomlTable& table, Body& body) {
  refuse_keys_of_other_shapes(table, body.shape);
  if (table.has("file")) return read_from_file(table, body);
  if (table.has("scale")) table.refuse("scale", "applies only to a 'file'");
  for (const SizeKey* key : model_of(body.shape).size_keys) {
    if (key->length != nullptr) body.*key->length = table.number(key->name);
    if (key->lengths != nullptr) body.*key->lengths = read_vector(table, key->name);
  }
  if (body.shape == Shape::hull || body.shape == Shape::mesh) body.points = read_points(table);
  if (body.shape == Shape::mesh) body.triangles = read_triangles(table);
  if (body.shape == Shape::heightfield) {
    body.heights = table.rows("heights");
    std::ranges::copy(table.numbers("cell", 2), body.cell.begin());
  }
}

void ShapeReader::read_from_file(const TomlTable& table, Body& body) {
  for (const char* key : {"points", "triangles", "part"}) {
    if (table.has(key)) table.refuse(key, fmt::format("expected either '{}' or 'file', found both", key));
  }
  if (table.is_list("scale")) table.refuse("scale", "expected one number, which scales all three axes");
  const double scale = table.has("scale") ? read_positive(table, "scale") : 1;
  std::string name = table.text("file");
  std::ranges::replace(name, '\\', '/');  // as typed on Windows
  const auto [known, is_new] = files_.try_emplace({name, body.shape});
  try {
    if (is_new) known->second = shape_from(read_geometry_file(folder_ / name), body.shape);
  } catch (const InputError& error) {
    table.refuse("file", error.what());
  }
  body.points = known->second.points;
  body.triangles = known->second.triangles;
  body.parts = known->second.parts;
  for (Vec3& point : body.points) point = scale * point;
  for (Part& part : body.parts) {
    for (Vec3& point : part.points) point = scale * point;
  }
}

Part ShapeReader::read_part(const TomlTable& table, Warnings& warnings) {
  std::vector<std::string> keys = shape_keys();
  keys.insert(keys.end(), {"position", "orientation"});
  refuse_foreign_shape_keys(table);
  for (const char* key :
       {"mass", "inertia", "motion", "velocity", "angular_velocity", "friction", "restitution"}) {
    if (table.has(key)) table.refuse(key, "unknown key; the body's keys go above its first [[body.part]]");
  }
  table.allow_only(keys);
  Body part{.shape = read_shape_word(table)};
  const ShapeModel& shape = model_of(part.shape);
  if (shape.solid && shape.convex) read_geometry(table, part);  // otherwise find_fault says why not
  part.start = {read_vector(table, "position", {}), read_orientation(table, warnings)};
  return part_of(part);
}

}  // namespace slipcheck
