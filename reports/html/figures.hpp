#pragma once

// The data of the page's charts and animations, as JSON that may stand inside a script element.
// reports/page/types.d.ts describes it from the other side.

#include <cstddef>
#include <string>
#include <vector>

#include "properties/result/record.hpp"

namespace slipcheck::reports {

struct Curve {
  StudySeries points;  // here they may be NaN, which leaves a gap
  int key = 0;         // picks the colour, and the checkbox that shows the curve
  enum class Look { line, marked_line, dots } look = Look::line;
};

struct Chart {
  Study::Kind kind = Study::Kind::lines;
  StudyAxis x, y;
  std::vector<Curve> curves;
  bool legend = false;  // the page's own lists name the curves of the others
};

std::string chart_json(const Chart& chart);

// How many poses a failure's animation holds before it is thinned.
std::size_t pose_count(const Failure& failure);

// Keeps every `stride`th frame, the last and the failing one.
std::string animation_json(const Failure& failure, std::size_t stride);

}  // namespace slipcheck::reports
