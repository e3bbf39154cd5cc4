#pragma once

// Recognises a simple shape in a hull, compound, mesh or heightfield that only describes it another way.

#include <array>
#include <optional>
#include <vector>

#include "slipcheck/scene.hpp"

namespace slipcheck {

// A hull of a box's corners or a compound of its two halves as that box, and a compound of one part as the
// part. Any other convex solid, and a plane, stays as it is. Nothing if the body is none of these, or if it
// is dynamic and the simple shape would need another centre of mass or other principal axes.
std::optional<Body> plain_shape(const Body& body);

// A mesh or heightfield whose triangles all lie in one plane and face one way, in the world's frame.
struct FlatSurface {
  Vec3 centre, normal;
  double radius = 0;                        // m: from the centre to the furthest point
  std::vector<std::array<Vec3, 2>> border;  // the edges that have a triangle only on their left

  // Whether `point` is over or under the surface, and at least `margin` from its border.
  bool covers(const Vec3& point, double margin) const;
};

std::optional<FlatSurface> flat_surface(const Body& body);

// Where the two halves of a box meet, in the world's frame.
struct Cut {
  Vec3 point, normal;
};

// Nothing unless the body is a compound of the two halves of a box.
std::optional<Cut> cut_of(const Body& body);

}  // namespace slipcheck
