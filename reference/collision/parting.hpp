#pragma once

// The direction along which two convex pieces are furthest apart, or overlap least. The features that give it
// are found in double, and they give it again at 50 digits.

#include <cmath>

#include "reference/collision/hull.hpp"
#include "reference/collision/posed.hpp"

namespace slipcheck::reference {

// A cylinder's side counts as an edge: its axis.
enum class Features { face, edges, corners, edge_corner, rim_corner, rim_edge, rims };

struct Parting {
  Features features = Features::face;
  bool from_b = false;        // the first feature is B's, and the second A's
  int first = 0, second = 0;  // a face, edge, corner or cap of each piece
  Vec3 radial;                // for two rims: from the second's centre to its nearest point
  Vec3 normal;                // from A to B
  double gap = -HUGE_VAL;     // m
};

// A face wins a tie. If the gap exceeds `enough`, the search may stop at any direction that shows it.
Parting parting_of(const Hull& a, const Hull& b, double enough = HUGE_VAL);

// From A to B.
Vector exact_normal(const Parting& parting, const Posed& a, const Posed& b);

}  // namespace slipcheck::reference
