#pragma once

// A trial as a case file with a [law] table, and back.

#include <string>

#include "scene/case.hpp"
#include "slipcheck/law.hpp"

namespace slipcheck {

// The key of a [law] table that holds the run's --iteration-tolerance, if that was not the default.
constexpr const char* tolerance_key = "iteration_tolerance";

Case case_of(const Law& law, const Trial& trial, const Judging& judging, std::string about);

// Notes in the case's [law] table, if it has one, a tolerance that is not the default.
void note_tolerance(Case& saved, const Judging& judging);

// `saved` must have a [law] table.
Trial trial_of(const Case& saved);

// How to judge a saved scene: with the tolerance that it was found with, unless the user set another.
Judging judging_for(const Case& saved, Judging asked);

}  // namespace slipcheck
