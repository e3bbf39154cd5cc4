// The points within `radius` of the body's centre.

#include <array>
#include <numbers>

#include "scene/shapes/shapes.hpp"

namespace slipcheck {
namespace {

constexpr std::array sphere_keys{&radius_key};

// I = 2/5 m r² about every axis.
Vec3 sphere_inertia(const Body& sphere) {
  return 0.4 * sphere.mass * sphere.radius * sphere.radius * Vec3{1, 1, 1};
}

double sphere_inradius(const Body& sphere) { return sphere.radius; }

Vec3 sphere_widths(const Body& sphere) { return 2 * sphere.radius * Vec3{1, 1, 1}; }

double sphere_volume(const Body& sphere) { return 4 * std::numbers::pi / 3 * std::pow(sphere.radius, 3); }

double sphere_support(const Body& sphere, const Vec3& /*unit*/) { return sphere.radius; }

}  // namespace

constinit const ShapeModel sphere_model{.name = "sphere",
                                        .size_keys = sphere_keys,
                                        .bounded = true,
                                        .solid = true,
                                        .convex = true,
                                        .volume = sphere_volume,
                                        .solid_inertia = sphere_inertia,
                                        .inradius = sphere_inradius,
                                        .widths = sphere_widths,
                                        .support = sphere_support};

}  // namespace slipcheck
