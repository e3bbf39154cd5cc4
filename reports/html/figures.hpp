#pragma once

// The data of the page's charts and animations, as JSON that may stand inside a script element.
// reports/page/types.d.ts describes it from the other side.

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "properties/result/record.hpp"

namespace slipcheck::reports {

// The reference is drawn in the colour of text, which no engine has.
constexpr int reference_key = -1;

struct Curve {
  StudySeries points;  // here they may be NaN, which leaves a gap
  int key = 0;         // picks the colour, and the checkbox that shows the curve
  enum class Look { line, marked_line, dots, measured, expected, allowance } look = Look::line;
};

struct Chart {
  Study::Kind kind = Study::Kind::lines;
  StudyAxis x, y;
  std::vector<Curve> curves;
  bool legend = false;       // the page's own lists name the curves of the others
  double detail = HUGE_VAL;  // a difference in y that must survive the rounding of the curves
};

std::string chart_json(const Chart& chart);

inline bool has_twin(const Playback& playback) { return !playback.twin.track.frames.empty(); }

// How many poses an animation holds before it is thinned.
std::size_t pose_count(const Example& example, const Playback& playback);

// Keeps every `stride`th frame, the last and the failing one. `key` is the engine's.
std::string animation_json(const Example& example, const Playback& playback, int key, std::size_t stride);

}  // namespace slipcheck::reports
