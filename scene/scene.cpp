#include "slipcheck/scene.hpp"

#include <algorithm>

#include "scene/shapes/shapes.hpp"

namespace slipcheck {

Vec3 solid_inertia(const Body& body) { return model_of(body.shape).solid_inertia(body); }

const char* name_of(Shape shape) { return model_of(shape).name; }

const char* name_of(Motion motion) {
  constexpr std::array names{"dynamic", "static", "kinematic"};
  return names.at(static_cast<std::size_t>(motion));
}

std::string pair_name(Shape a, Shape b) {
  const std::string one = name_of(a);
  const std::string other = name_of(b);
  return std::min(one, other) + "-" + std::max(one, other);
}

}  // namespace slipcheck
