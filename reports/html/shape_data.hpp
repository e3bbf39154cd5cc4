#pragma once

// A body's shape as the page draws it: the fields of ShapeData in reports/page/types.d.ts.

#include <span>

#include "io/protocol/json.hpp"
#include "slipcheck/scene.hpp"

namespace slipcheck::reports {

// Digits that no screen could show are most of a page's size.
double to_digits(double value, int digits);
Vec3 to_digits(const Vec3& v, int digits);

// The page's Pose, with its position taken from `origin`.
void write_pose(JsonWriter& json, const BodyState& state, const Vec3& origin);

// Into an open object. Of a large mesh or heightfield, it keeps the triangles nearest to `sights`, which are
// points of the world.
void write_shape(JsonWriter& json, const Body& body, std::span<const Vec3> sights);

}  // namespace slipcheck::reports
