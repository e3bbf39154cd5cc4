#pragma once

// The pipeline's first stage, from a recipe to a trial within the profile's ranges.

#include <span>

#include "properties/trial/trial_record.hpp"

namespace slipcheck {

// Fills in `trial` and `choices_used` from the recipe. What the generator makes is fitted to the ranges, and
// if that fails, other tapes are tried. The recipe is then left with the tape that gave the trial.
void draw_trial(const Law& law, const EngineInfo& engine, const std::optional<Profile>& profile,
                TrialRecord& record);

// The same from the recipe's own tape alone.
void draw_trial_once(const Law& law, const EngineInfo& engine, const std::optional<Profile>& profile,
                     TrialRecord& record);

// The first range that any of a trial's scenes is outside of, or nothing. Its own scene comes first.
std::optional<std::string> key_out_of_range(std::span<const Scene> scenes, const SceneRanges& ranges);

// The same tolerances, for scenes that must be free to leave the ranges.
Judging without_ranges(Judging judging);

}  // namespace slipcheck
