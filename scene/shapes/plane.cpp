// The half-space z ≤ 0 of the body's frame.

#include <limits>

#include "scene/shapes/shapes.hpp"

namespace slipcheck {
namespace {

double plane_inradius(const Body& /*plane*/) { return std::numeric_limits<double>::infinity(); }

Vec3 plane_widths(const Body& /*plane*/) { return std::numeric_limits<double>::infinity() * Vec3{1, 1, 1}; }

double plane_support(const Body& /*plane*/, const Vec3& unit) {
  return unit == Vec3{0, 0, 1} ? 0 : std::numeric_limits<double>::infinity();
}

}  // namespace

constinit const ShapeModel plane_model{.name = "plane",
                                       .size_keys = {},
                                       .bounded = false,
                                       .solid = false,
                                       .convex = true,
                                       .volume = no_volume,
                                       .solid_inertia = no_inertia,
                                       .inradius = plane_inradius,
                                       .widths = plane_widths,
                                       .support = plane_support};

}  // namespace slipcheck
