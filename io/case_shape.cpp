#include "io/case_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "scene/shapes/compound.hpp"
#include "scene/shapes/shapes.hpp"

namespace slipcheck {
namespace {

std::vector<std::string> keys_of_shape(Shape shape) {
  if (shape == Shape::hull) return {"points"};
  if (shape == Shape::mesh) return {"points", "triangles"};
  if (shape == Shape::heightfield) return {"heights", "cell"};
  if (shape == Shape::compound) return {"part"};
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

// All but a compound's parts.
void read_geometry(const TomlTable& table, Body& body) {
  refuse_keys_of_other_shapes(table, body.shape);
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

Part read_part(const TomlTable& table, Warnings& warnings) {
  std::vector<std::string> keys = shape_keys();
  keys.insert(keys.end(), {"position", "orientation"});
  table.allow_only(keys);
  Body part{.shape = read_shape_word(table)};
  const ShapeModel& shape = model_of(part.shape);
  if (shape.solid && shape.convex) read_geometry(table, part);  // otherwise find_fault says why not
  part.start = {read_vector(table, "position", {}), read_orientation(table, warnings)};
  return part_of(part);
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

void read_shape(const TomlTable& table, Body& body, Warnings& warnings) {
  body.shape = read_shape_word(table);
  read_geometry(table, body);
  for (const TomlTable& part : table.tables("part")) body.parts.push_back(read_part(part, warnings));
}

}  // namespace slipcheck
