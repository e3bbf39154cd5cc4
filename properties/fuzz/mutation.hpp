#pragma once

#include "properties/trial/tape.hpp"

namespace slipcheck {

// `parent` with a few of its first `used` choices changed, as `noise`, a random tape, decides.
Tape mutate(Tape parent, std::size_t used, const Tape& noise);

}  // namespace slipcheck
