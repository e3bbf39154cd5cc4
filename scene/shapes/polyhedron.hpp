#pragma once

// The corners and faces of a convex hull. Each solver makes its own normals and contacts from them.

#include <memory>
#include <span>
#include <vector>

#include "slipcheck/scene.hpp"

namespace slipcheck {

struct Polyhedron {
  std::vector<Vec3> corners;            // those of the given points that are corners, in the given order
  std::vector<std::vector<int>> faces;  // indices of corners, anticlockwise as seen from outside
};

// Of the hull's largest width. Triangles that are this near one plane make one face, so that a flat side is
// still flat after its corners were rounded to single precision.
constexpr double face_flatness = 1e-6;

// Null if the points span no volume. Each thread remembers its last few hulls, so asking again is cheap.
std::shared_ptr<const Polyhedron> convex_hull(std::span<const Vec3> points);

// The faces, each cut into a fan.
std::vector<Triangle> triangles_of(const Polyhedron& polyhedron);

// The greatest `unit` · x over the points x.
double support_of(std::span<const Vec3> points, const Vec3& unit);

}  // namespace slipcheck
