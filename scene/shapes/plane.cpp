// The half-space z ≤ 0 of the body's frame.

#include <limits>

#include "scene/shapes/shapes.hpp"

namespace slipcheck {
namespace {

// It is never dynamic, and a body that is not has zero for its mass and moments.
Vec3 plane_inertia(const Body& /*plane*/) { return {}; }

double plane_inradius(const Body& /*plane*/) { return std::numeric_limits<double>::infinity(); }

Vec3 plane_widths(const Body& /*plane*/) { return std::numeric_limits<double>::infinity() * Vec3{1, 1, 1}; }

}  // namespace

constinit const ShapeModel plane_model{.name = "plane",
                                       .size_keys = {},
                                       .bounded = false,
                                       .solid_inertia = plane_inertia,
                                       .inradius = plane_inradius,
                                       .widths = plane_widths};

}  // namespace slipcheck
