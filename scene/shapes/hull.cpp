// The smallest convex solid that holds all of the body's `points`.

#include "scene/shapes/clearance.hpp"
#include "scene/shapes/moments.hpp"
#include "scene/shapes/shapes.hpp"

namespace slipcheck {
namespace {

double hull_volume(const Body& hull) { return moments_of(hull).volume; }

Vec3 hull_inertia(const Body& hull) { return moments_of(hull).inertia(hull.mass); }

// That of the largest ball about the centroid. It is at least half that of the largest ball anywhere.
double hull_inradius(const Body& hull) {
  const auto polyhedron = convex_hull(hull.points);
  if (!polyhedron) return 0;
  // About a corner, since the moments about a far origin would cancel.
  Polyhedron near = *polyhedron;
  for (Vec3& corner : near.corners) corner -= polyhedron->corners[0];
  return clearance_of(near, moments_of(near).centroid());
}

double hull_support(const Body& hull, const Vec3& unit) { return support_of(hull.points, unit); }

}  // namespace

constinit const ShapeModel hull_model{.name = "hull",
                                      .size_keys = {},
                                      .bounded = true,
                                      .solid = true,
                                      .convex = true,
                                      .volume = hull_volume,
                                      .solid_inertia = hull_inertia,
                                      .inradius = hull_inradius,
                                      .widths = widths_by_support,
                                      .support = hull_support};

}  // namespace slipcheck
