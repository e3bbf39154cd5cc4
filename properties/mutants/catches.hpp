#pragma once

// Which laws catch a faulty engine, on the gate's own trials and at less than the gate's cost.

#include <span>
#include <string>
#include <vector>

#include "properties/trial/settings.hpp"

namespace slipcheck {

struct Catch {
  std::string law;
  std::int64_t trial = 0;  // the first that failed
};

// The laws take turns, a batch at a time, and one that has caught the engine drops out. The search ends
// at Settings::trials, or as soon as a law has caught it and every law has had `least_trials`. So with 0 it
// stops at the first catch, and it finds nothing only if the gate would. It uses one thread.
std::vector<Catch> find_catches(std::span<const Law* const> laws, const EngineFactory& engine,
                                const Settings& settings, std::int64_t least_trials = 0);

}  // namespace slipcheck
