// A disc of `radius`, drawn `half_length` each way along the body's z axis.

#include <algorithm>
#include <array>
#include <numbers>

#include "scene/shapes/shapes.hpp"

namespace slipcheck {
namespace {

constexpr std::array cylinder_keys{&radius_key, &half_length_key};

double cylinder_volume(const Body& cylinder) {
  return 2 * std::numbers::pi * cylinder.radius * cylinder.radius * cylinder.half_length;
}

// I_z = m r² / 2, and I_x = I_y = m (r² / 4 + h² / 3).
Vec3 cylinder_inertia(const Body& cylinder) {
  const double r = cylinder.radius;
  const double h = cylinder.half_length;
  const double across = r * r / 4 + h * h / 3;
  return cylinder.mass * Vec3{across, across, r * r / 2};
}

double cylinder_inradius(const Body& cylinder) { return std::min(cylinder.radius, cylinder.half_length); }

double cylinder_support(const Body& cylinder, const Vec3& unit) {
  return cylinder.radius * std::hypot(unit.x, unit.y) + cylinder.half_length * std::abs(unit.z);
}

}  // namespace

constinit const ShapeModel cylinder_model{.name = "cylinder",
                                          .size_keys = cylinder_keys,
                                          .bounded = true,
                                          .solid = true,
                                          .convex = true,
                                          .volume = cylinder_volume,
                                          .solid_inertia = cylinder_inertia,
                                          .inradius = cylinder_inradius,
                                          .widths = widths_by_support,
                                          .support = cylinder_support};

}  // namespace slipcheck
