// The points within `radius` of a segment that runs `half_length` each way along the body's z axis.

#include <array>
#include <numbers>

#include "scene/shapes/shapes.hpp"

namespace slipcheck {
namespace {

constexpr std::array capsule_keys{&radius_key, &half_length_key};

// A cylinder and two hemispheres, which share the mass as their volumes do: 2 h to 4 r / 3. A hemisphere
// has the moment 2/5 m r² about any axis through the centre of its base, and its centre of mass is
// 3 r / 8 beyond that. Moving the axis by h to the capsule's centre adds m (h² + 2 h · 3 r / 8).
Vec3 capsule_inertia(const Body& capsule) {
  const double r = capsule.radius;
  const double h = capsule.half_length;
  const double cylinder = capsule.mass * 2 * h / (2 * h + 4 * r / 3);
  const double caps = capsule.mass - cylinder;
  const double across = cylinder * (r * r / 4 + h * h / 3) + caps * (0.4 * r * r + h * h + 0.75 * h * r);
  return {across, across, cylinder * r * r / 2 + caps * 0.4 * r * r};
}

double capsule_inradius(const Body& capsule) { return capsule.radius; }

Vec3 capsule_widths(const Body& capsule) {
  return 2 * Vec3{capsule.radius, capsule.radius, capsule.radius + capsule.half_length};
}

double capsule_volume(const Body& capsule) {
  return std::numbers::pi * capsule.radius * capsule.radius *
         (2 * capsule.half_length + 4 * capsule.radius / 3);
}

double capsule_support(const Body& capsule, const Vec3& unit) {
  return capsule.radius + capsule.half_length * std::abs(unit.z);
}

}  // namespace

constinit const ShapeModel capsule_model{.name = "capsule",
                                         .size_keys = capsule_keys,
                                         .bounded = true,
                                         .solid = true,
                                         .convex = true,
                                         .volume = capsule_volume,
                                         .solid_inertia = capsule_inertia,
                                         .inradius = capsule_inradius,
                                         .widths = capsule_widths,
                                         .support = capsule_support};

}  // namespace slipcheck
