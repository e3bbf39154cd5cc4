#pragma once

// Gaps between shapes, as the laws and generators see them. Neither solver uses this.

#include <vector>

#include "slipcheck/engine.hpp"

namespace slipcheck {

// Negative by the depth of an overlap. Exact, except that for two boxes apart it is a lower bound.
double gap_between(const Body& a, const BodyState& at_a, const Body& b, const BodyState& at_b);

// Moves every face or surface of a solid outwards by `distance`. A plane stays as it is.
void grow(Body& body, double distance);

// The least gap over all pairs that include a dynamic body, or `beyond` if that is less.
double least_gap(const Scene& scene, const Frame& frame, double beyond);

// The points of a body that can be nearest to a plane with this outward normal: a box's corners, the
// lowest point of each end of a capsule, the lowest point of a ball.
std::vector<Vec3> low_points(const Body& body, const BodyState& state, const Vec3& normal);

// The smaller half extent of the face on which a level box starts.
double least_half_width(const Body& box, const Vec3& up);

// How far the body reaches from its centre along a unit vector.
double extent_along(const Body& body, const Quat& orientation, const Vec3& axis);

}  // namespace slipcheck
