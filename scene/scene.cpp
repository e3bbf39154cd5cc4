#include "slipcheck/scene.hpp"

#include <algorithm>

namespace slipcheck {
namespace {

// A cylinder and two hemispheres, each hemisphere's centre of mass 3 r / 8 beyond the cylinder's end.
Vec3 capsule_inertia(double mass, double r, double half_length) {
  const double cylinder = mass * 2 * half_length / (2 * half_length + 4 * r / 3);
  const double caps = mass - cylinder;
  const double across = cylinder * (r * r / 4 + half_length * half_length / 3) +
                        caps * (0.4 * r * r + half_length * half_length + 0.75 * half_length * r);
  return {across, across, cylinder * r * r / 2 + caps * 0.4 * r * r};
}

}  // namespace

Vec3 solid_inertia(const Body& body) {
  const Vec3& e = body.half_extents;
  switch (body.shape) {
    case Shape::box:
      return body.mass / 3 * Vec3{e.y * e.y + e.z * e.z, e.x * e.x + e.z * e.z, e.x * e.x + e.y * e.y};
    case Shape::capsule:
      return capsule_inertia(body.mass, body.radius, body.half_length);
    case Shape::sphere:
      return 0.4 * body.mass * body.radius * body.radius * Vec3{1, 1, 1};
    case Shape::plane:
      break;
  }
  return {};
}

const char* name_of(Shape shape) {
  constexpr std::array names{"box", "capsule", "plane", "sphere"};
  return names.at(static_cast<std::size_t>(shape));
}

const char* name_of(Motion motion) {
  constexpr std::array names{"dynamic", "static", "kinematic"};
  return names.at(static_cast<std::size_t>(motion));
}

std::string pair_name(Shape a, Shape b) {
  return std::string(name_of(std::min(a, b))) + "-" + name_of(std::max(a, b));
}

}  // namespace slipcheck
