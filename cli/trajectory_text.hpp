#pragma once

// A trajectory as `slipcheck run` prints it. The text goes out in pieces, since it can be far larger
// than the frames.

#include <functional>
#include <string_view>
#include <vector>

#include "slipcheck/engine.hpp"

namespace slipcheck::cli {

using TextSink = std::function<void(std::string_view)>;

// `frames` are those of the steps 0, every, 2 every, ... and the last.
void write_json(const Scene& scene, const std::vector<Frame>& frames, int every, const TextSink& sink);
void write_csv(const Scene& scene, const std::vector<Frame>& frames, int every, const TextSink& sink);

int step_of_frame(std::size_t frame, int every, int steps);

}  // namespace slipcheck::cli
