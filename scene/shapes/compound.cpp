// The union of the body's `parts`, which are convex and may overlap.

#include "scene/shapes/compound.hpp"

#include <algorithm>

#include "scene/shapes/moments.hpp"
#include "scene/shapes/shapes.hpp"

namespace slipcheck {
namespace {

double compound_volume(const Body& compound) { return moments_of(compound).volume; }

Vec3 compound_inertia(const Body& compound) { return moments_of(compound).inertia(compound.mass); }

// That of the thinnest part, since it sets how fine a contact must be.
double compound_inradius(const Body& compound) {
  double least = HUGE_VAL;
  for (const Part& part : compound.parts)
    least = std::min(least, model_of(part.shape).inradius(body_of(part)));
  return least;
}

double compound_support(const Body& compound, const Vec3& unit) {
  double most = -HUGE_VAL;
  for (const Part& part : compound.parts) {
    const Vec3 local = rotate(inverse(part.orientation), unit);
    most = std::max(most, dot(part.position, unit) + model_of(part.shape).support(body_of(part), local));
  }
  return most;
}

}  // namespace

Body body_of(const Part& part) {
  return {.shape = part.shape,
          .radius = part.radius,
          .half_length = part.half_length,
          .half_extents = part.half_extents,
          .start = {.position = part.position, .orientation = part.orientation},
          .points = part.points};
}

Part part_of(const Body& body) {
  return {.shape = body.shape,
          .radius = body.radius,
          .half_length = body.half_length,
          .half_extents = body.half_extents,
          .points = body.points,
          .position = body.start.position,
          .orientation = body.start.orientation};
}

constinit const ShapeModel compound_model{.name = "compound",
                                          .size_keys = {},
                                          .bounded = true,
                                          .solid = true,
                                          .convex = false,
                                          .volume = compound_volume,
                                          .solid_inertia = compound_inertia,
                                          .inradius = compound_inradius,
                                          .widths = widths_by_support,
                                          .support = compound_support};

}  // namespace slipcheck
