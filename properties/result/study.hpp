#pragma once

// An accuracy study of one engine: a chart as plain data. Studies inform; they have no verdict.

#include <string>
#include <vector>

namespace slipcheck {

struct StudyAxis {
  std::string label;  // with its unit, such as "gap (mm)"
  bool log = false;
  std::vector<std::string> categories;  // if any, the axis's values are indices into these

  bool operator==(const StudyAxis&) const = default;
};

struct StudySeries {
  std::string name;                 // empty for a study's only measured series
  bool guide = false;               // a closed form to compare with, which is the same for every engine
  std::vector<double> x, y;         // finite, and of equal length
  std::vector<std::string> labels;  // none, or one for each point

  bool operator==(const StudySeries&) const = default;
};

struct Study {
  enum class Kind {
    lines,
    polar,  // x is an angle in degrees and y the radius
    bars,   // x has categories, and the series are stacked
  };
  std::string name;  // studies of one name share a chart
  std::string title;
  std::string method;   // the scene and the measure
  std::string finding;  // what this engine's numbers show, in one line; or why there are none
  Kind kind = Kind::lines;
  StudyAxis x, y;
  std::vector<StudySeries> series;

  bool operator==(const Study&) const = default;
};

}  // namespace slipcheck
