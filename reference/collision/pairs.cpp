#include "reference/collision/pairs.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "scene/shapes/shapes.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::reference {
namespace {

// The float solver has a table of its own, so that a pair which one of them gets wrong shows against the
// other.
constexpr std::array pair_table{
    ShapePair{Shape::box, Shape::box, collide_boxes},
    ShapePair{Shape::box, Shape::capsule, collide_box_capsule},
    ShapePair{Shape::box, Shape::sphere, collide_box_sphere},
    ShapePair{Shape::capsule, Shape::capsule, collide_capsules},
    ShapePair{Shape::capsule, Shape::sphere, collide_capsule_sphere},
    ShapePair{Shape::plane, Shape::box, collide_plane_box},
    ShapePair{Shape::plane, Shape::capsule, collide_plane_capsule},
    ShapePair{Shape::plane, Shape::sphere, collide_plane_sphere},
    ShapePair{Shape::sphere, Shape::sphere, collide_spheres},
};

// Each of these collides piece by piece, with itself and with all shapes before it.
constexpr std::array piecewise_shapes{
    Shape::cylinder, Shape::hull, Shape::compound, Shape::mesh, Shape::heightfield,
};

// A shape that is not solid comes first in its pairs.
std::vector<ShapePair> all_pairs() {
  std::vector<ShapePair> pairs(pair_table.begin(), pair_table.end());
  std::vector shapes{Shape::box, Shape::capsule, Shape::plane, Shape::sphere};
  for (const Shape shape : piecewise_shapes) {
    shapes.push_back(shape);
    for (const Shape other : shapes) {
      if (model_of(shape).solid) {
        pairs.push_back({other, shape, nullptr});
      } else if (model_of(other).solid) {
        pairs.push_back({shape, other, nullptr});
      }
    }
  }
  return pairs;
}

}  // namespace

std::span<const ShapePair> shape_pairs() {
  static const std::vector<ShapePair> pairs = all_pairs();
  return pairs;
}

const ShapePair* find_shape_pair(Shape one, Shape other) {
  for (const ShapePair& pair : shape_pairs()) {
    if (std::minmax(pair.a, pair.b) == std::minmax(one, other)) return &pair;
  }
  return nullptr;
}

const ShapePair& shape_pair_of(const Solid& one, const Solid& other) {
  const ShapePair* pair = find_shape_pair(one.body->shape, other.body->shape);
  if (pair == nullptr) throw InputError("the reference has no collision for a pair of the scene's shapes");
  return *pair;
}

Manifold collide_shapes(const Solid& a, const Solid& b, double reach) {
  const ShapePair& pair = shape_pair_of(a, b);
  return pair.a == a.body->shape ? pair.collide(a, b, reach) : flipped(pair.collide(b, a, reach));
}

bool has_shape_pairs(const Scene& scene) {
  std::vector<Shape> seen;
  for (const Body& body : scene.bodies) {
    if (std::find(seen.begin(), seen.end(), body.shape) != seen.end()) continue;
    seen.push_back(body.shape);
    for (const Shape other : seen) {
      const bool may_move = !is_known(body.shape) || model_of(body.shape).solid || model_of(other).solid;
      if (may_move && find_shape_pair(body.shape, other) == nullptr) return false;
    }
  }
  return true;
}

}  // namespace slipcheck::reference
