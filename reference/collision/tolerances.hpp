#pragma once

#include "reference/solid.hpp"

namespace slipcheck::reference {

// The lengths by which a pair's gaps are judged, in metres.
struct Tolerances {
  double size = 0;      // the smallest radius or half extent of its dynamic bodies
  double slop = 0;      // the overlap that is left alone, so that resting contacts stay closed
  double rounding = 0;  // what rounding the poses to double does to a gap
  double touch = 0;     // a gap of at most this touches
};

// One of the two must be dynamic.
Tolerances tolerances_of(const Solid& a, const Solid& b);

}  // namespace slipcheck::reference
