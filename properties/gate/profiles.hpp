#pragma once

// The built-in profiles, and what a profile's ranges leave of a law.

#include <vector>

#include "properties/trial/engine_instance.hpp"
#include "properties/trial/settings.hpp"

namespace slipcheck {

// Those of profiles/, which are compiled into the program, by name.
std::vector<Profile> built_in_profiles();

// The law's regimes that the ranges rule out: those which the sound engine `control`, given the engine's
// shapes and features, reaches without the ranges and not within them. It depends on no seed, shard or number
// of trials.
std::vector<std::string> regimes_out_of_range(const Law& law, const EngineInfo& engine,
                                              EngineInstance& control, const Judging& judging);

}  // namespace slipcheck
