#pragma once

// Marks can be compared only if they are of the same scenes, judged in the same way. A seed does not ensure
// that: the scenes also depend on what the engine declares and on the release's generators.

#include <cstdint>
#include <string>
#include <vector>

#include "properties/result/record.hpp"

namespace slipcheck {

constexpr std::int64_t trials_per_digest = 100;

// One digest for each block that the first `trials` trials reach into. Each is of its whole block, so runs of
// different lengths agree on the blocks that they share. It draws the trials, and runs none.
std::vector<std::string> digests_of(const Law& law, const EngineInfo& engine, const RunInfo& run,
                                    std::int64_t trials);

}  // namespace slipcheck
