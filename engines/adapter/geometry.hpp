#pragma once

// What the C++ adapters need to know of a body's shape.

#include <numbers>
#include <vector>

#include "scene/shapes/polyhedron.hpp"
#include "slipcheck/scene.hpp"

namespace slipcheck::adapter {

// Engines that collide by GJK round the edges of boxes, cylinders and hulls, by default by centimetres. This
// share of the smallest half extent is too little for a law to see, and not zero, with which GJK can lose
// contacts.
constexpr double box_rounding = 1e-4;
double smallest_half_extent(const Body& body);

// Rotations for shapes that an engine builds with y up. The first takes z to -y, and the second takes z to x.
inline constexpr Quat y_to_z{std::numbers::sqrt2 / 2, std::numbers::sqrt2 / 2, 0, 0};
inline constexpr Quat y_to_z_cyclic{0.5, 0.5, 0.5, 0.5};

// A compound's parts, or else the body itself. Each starts at its pose in the body's frame.
std::vector<Body> pieces_of(const Body& body);

Vec3 outward_normal(const Polyhedron& polyhedron, const std::vector<int>& face);

// The corners of what is left of a hull when each face moves inwards by `margin`, which must be less than its
// inradius. Grown by that margin again, it is the hull with rounded edges.
std::vector<Vec3> shrunk_corners(const Body& hull, double margin);

struct HeightRange {
  double least;
  double most;
};
HeightRange height_range(const Body& heightfield);

// For an engine whose meshes and heightfields stop bodies from the front alone. Throws Unsupported if a
// dynamic body starts behind the triangles that are nearest to it.
void decline_bodies_behind_surfaces(const Scene& scene, const char* engine);

}  // namespace slipcheck::adapter
