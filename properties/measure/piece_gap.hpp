#pragma once

// The signed distance between two convex pieces, from their support functions alone.
//
// The differences a − b of the points of two cores make a convex set D. The cores' gap is the distance from
// the origin to D, or if D holds the origin, minus its distance to D's boundary. Each unit vector n bounds
// the gap from below by −max n · D, and each polytope within D bounds it from above. Points of D are added
// until the two bounds meet: to a simplex while the origin is outside (Gilbert, Johnson and Keerthi's
// method), and otherwise to an expanding polytope.

#include <cmath>

#include "properties/measure/pieces.hpp"

namespace slipcheck {

// Negative by the depth of an overlap. It is `beyond` if that is less, which is quicker to find.
double piece_gap(const Piece& a, const Piece& b, double beyond = HUGE_VAL);

}  // namespace slipcheck
