#pragma once

// What a report shows beside the scores.

#include <span>
#include <vector>

#include "accuracy/validate/score.hpp"

namespace slipcheck::validation {

// Over the rows of the judged trials, up to the time that a tenth of them reach. Later, a few would stand for
// all.
std::vector<ErrorAtTime> errors_over_time(const MeasuredData& data, std::span<const TrialScore> trials);

// Runs the judged trials with the least, the median and the greatest position error again, to play them back.
std::vector<Replay> replays_of(const Bench& bench, const Scene& base, std::span<const TrialScore> trials);

}  // namespace slipcheck::validation
