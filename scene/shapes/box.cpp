// A box whose faces are normal to the body's axes.

#include <algorithm>
#include <array>

#include "scene/shapes/shapes.hpp"

namespace slipcheck {
namespace {

constexpr std::array box_keys{&half_extents_key};

// I_x = m (e_y² + e_z²) / 3 for the half extents e, and likewise about y and z.
Vec3 box_inertia(const Body& box) {
  const Vec3& e = box.half_extents;
  return box.mass / 3 * Vec3{e.y * e.y + e.z * e.z, e.x * e.x + e.z * e.z, e.x * e.x + e.y * e.y};
}

double box_inradius(const Body& box) {
  return std::min({box.half_extents.x, box.half_extents.y, box.half_extents.z});
}

Vec3 box_widths(const Body& box) { return 2 * box.half_extents; }

double box_volume(const Body& box) {
  return 8 * box.half_extents.x * box.half_extents.y * box.half_extents.z;
}

double box_support(const Body& box, const Vec3& unit) {
  return dot(box.half_extents, {std::abs(unit.x), std::abs(unit.y), std::abs(unit.z)});
}

}  // namespace

constinit const ShapeModel box_model{.name = "box",
                                     .size_keys = box_keys,
                                     .bounded = true,
                                     .solid = true,
                                     .convex = true,
                                     .volume = box_volume,
                                     .solid_inertia = box_inertia,
                                     .inradius = box_inradius,
                                     .widths = box_widths,
                                     .support = box_support};

}  // namespace slipcheck
