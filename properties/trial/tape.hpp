#pragma once

// The randomness of a trial: a tape of choices, which a law's generator reads through Draw.

#include <cstdint>
#include <string_view>
#include <vector>

namespace slipcheck {

using Tape = std::vector<std::uint32_t>;

// Depends on its arguments alone, and may be called from any thread.
Tape random_tape(std::uint64_t seed, std::string_view law, std::int64_t index);

}  // namespace slipcheck
