#include "scene/shapes/shapes.hpp"

#include <algorithm>
#include <string>

#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

// The table of shapes. It is a switch without a default, so that it cannot miss an enumerator.
const ShapeModel* find_shape_model(Shape shape) {
  switch (shape) {
    case Shape::box:
      return &box_model;
    case Shape::capsule:
      return &capsule_model;
    case Shape::plane:
      return &plane_model;
    case Shape::sphere:
      return &sphere_model;
    case Shape::cylinder:
      return &cylinder_model;
    case Shape::hull:
      return &hull_model;
    case Shape::compound:
      return &compound_model;
    case Shape::mesh:
      return &mesh_model;
    case Shape::heightfield:
      return &heightfield_model;
  }
  return nullptr;
}

}  // namespace

Vec3 widths_by_support(const Body& body) {
  const auto support = model_of(body.shape).support;
  const auto width = [&](const Vec3& axis) { return support(body, axis) + support(body, -axis); };
  return {width({1, 0, 0}), width({0, 1, 0}), width({0, 0, 1})};
}

bool is_known(Shape shape) { return find_shape_model(shape) != nullptr; }

const ShapeModel& model_of(Shape shape) {
  if (const ShapeModel* model = find_shape_model(shape)) return *model;
  throw InputError("there is no shape with the value " + std::to_string(static_cast<int>(shape)));
}

const std::vector<Shape>& all_shapes() {
  static const std::vector<Shape> shapes = [] {
    std::vector<Shape> known;
    for (int value = 0; is_known(static_cast<Shape>(value)); ++value)
      known.push_back(static_cast<Shape>(value));
    return known;
  }();
  return shapes;
}

const std::vector<const SizeKey*>& all_size_keys() {
  static const std::vector<const SizeKey*> keys = [] {
    std::vector<const SizeKey*> distinct;
    for (const Shape shape : all_shapes()) {
      for (const SizeKey* key : model_of(shape).size_keys) {
        if (std::ranges::count(distinct, key) == 0) distinct.push_back(key);
      }
    }
    return distinct;
  }();
  return keys;
}

}  // namespace slipcheck
