#pragma once

// The geometry of dynamic cylinders, hulls and compounds. Hulls and compounds are described from their centre
// of mass and along their principal axes. That centre is often away from the centroid, as in a weighted body.

#include "slipcheck/draw.hpp"
#include "slipcheck/scene.hpp"

namespace slipcheck {

// Choices for geometry with many numbers, which come from one choice of `draw`. A tape has no room for them.
std::vector<std::uint32_t> draw_side_tape(Draw& draw);

// Each gives `body` its geometry, with `size` as its inner radius. `stretch` has factors of 1 or more.
void shape_cylinder(Body& body, double size, const Vec3& stretch);
void shape_hull(Draw& draw, Body& body, double size, const Vec3& stretch);      // 4 to 16 corners
void shape_compound(Draw& draw, Body& body, double size, const Vec3& stretch);  // 2 to 4 parts

enum class Footing {
  any,
  even,  // see Foot::is_even
};

// Makes a cylinder, hull or compound one that stands on a face, and sets its orientation so. `size` is half
// the height of what stands on the floor, and the foot widens with `spread`, from 1 on. The same tape gives
// the same design.
void shape_with_foot(std::span<const std::uint32_t> tape, Body& body, double size, double spread,
                     Footing footing);

// An orientation in which a hull has a face down, or a compound its first part upright. For others, no turn.
Quat face_down(const Body& body);

// The orientation that takes the body's unit vector `up` to z, and then turns x towards the heading `yaw`.
Quat upright(const Vec3& up, const Vec3& yaw);

}  // namespace slipcheck
