#pragma once

#include "properties/result/record.hpp"

namespace slipcheck {

// Sets the verdict and the note from the tally, the required regimes and the baseline's entry.
void conclude(Result& result);

// The narrowest band that other seeds stay within if nothing changes. `result` must have failures.
// `independent` says that its trials are; those of a climb are not, and get no limits on averages.
KnownFailure fit_band(const Result& result, bool independent);

// The far tighter limit for a run that repeats the very trials of `result`.
double max_worst_on_same_trials(const Result& result);

// The reason that most of these trials gave; empty if there are none.
std::string commonest_reason(const Unjudged& trials);

}  // namespace slipcheck
