#pragma once

// What two bodies do between two frames, if each moves along a straight line and turns about a fixed axis.

#include "slipcheck/engine.hpp"

namespace slipcheck {

// One body in one step.
struct Path {
  const Body& body;
  const BodyState& from;
  const BodyState& to;
};

// True only if the gap stays above `margin` all the way, which must be positive. It may be false for a gap
// that comes within 1.25 times that.
bool stays_clear(const Path& a, const Path& b, double margin);

// The least distance between the centres, if it comes strictly between the two frames; else nothing.
std::optional<double> passing_distance(const Path& a, const Path& b);

}  // namespace slipcheck
