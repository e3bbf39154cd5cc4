// The body's `triangles`: a surface without thickness, open or closed.

#include <algorithm>

#include "scene/shapes/polyhedron.hpp"
#include "scene/shapes/shapes.hpp"
#include "scene/shapes/surface.hpp"

namespace slipcheck {
namespace {

double mesh_support(const Body& mesh, const Vec3& unit) { return support_of(mesh.points, unit); }

// Exported meshes often have needles whose normal is only rounding.
bool has_area(const Vec3& a, const Vec3& b, const Vec3& c) {
  constexpr double thinnest = 1e-9;  // height over longest side
  const double longest = std::max({norm(b - a), norm(c - b), norm(a - c)});
  return norm(cross(b - a, c - a)) > thinnest * longest * longest;
}

}  // namespace

Surface surface_of(const Body& body) {
  if (body.shape == Shape::heightfield) return heightfield_surface(body);
  Surface surface{.points = body.points};
  for (const Triangle& triangle : body.triangles) {
    if (has_area(body.points[triangle[0]], body.points[triangle[1]], body.points[triangle[2]]))
      surface.triangles.push_back(triangle);
  }
  return surface;
}

constinit const ShapeModel mesh_model{.name = "mesh",
                                      .size_keys = {},
                                      .bounded = true,
                                      .solid = false,
                                      .convex = false,
                                      .volume = no_volume,
                                      .solid_inertia = no_inertia,
                                      .inradius = no_inradius,
                                      .widths = widths_by_support,
                                      .support = mesh_support};

}  // namespace slipcheck
