#pragma once

// A failing scene, and its runs as a report plays them back.

#include <cstdint>
#include <string>
#include <vector>

#include "scene/case.hpp"
#include "slipcheck/law.hpp"

namespace slipcheck {

// A scene that shows a failure.
struct Example {
  std::int64_t trial = 0;  // the index of the trial that it is, or was shrunk from
  Case saved;              // format_case gives the text of `file`
  std::string file;        // relative to the result folder: "failures/energy-3fa90c1d.toml"
  Measure measure;         // with contact and cause, but its series is in the Playback
  double ratio = 0;        // measure.ratio(), or unbounded_ratio
};

// Some frames of one run of a scene, and the measured quantity at each.
struct Track {
  std::vector<Frame> frames;   // numbers may be NaN
  std::vector<double> series;  // NaN where it has no value; empty if the law gives none
};

// The other scene of a law that compares runs, as the engine ran it.
struct TwinTrack {
  Scene scene;
  std::string difference;  // from the example's own scene, in words: "it is turned by 45°"
  Track track;             // without a series, and without frames if there is no twin
};

// The engine beside the reference, thinned to a bounded size. The failing step is among the frames.
struct Playback {
  std::vector<int> steps;  // the step of each frame; its time is step * dt
  Track engine;
  Track reference;  // empty if it was undecided or the scene too costly; may end early
  TwinTrack twin{};
};

}  // namespace slipcheck
