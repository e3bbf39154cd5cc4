#include "properties/trial/tape.hpp"

#include <rapidcheck/Random.h>

#include "properties/result/tally.hpp"
#include "slipcheck/draw.hpp"

namespace slipcheck {

// RapidCheck's splittable generator, keyed by the trial. It has no global state, unlike rc::check.
Tape random_tape(std::uint64_t seed, std::string_view law, std::int64_t index) {
  rc::Random random(rc::Random::Key{seed, hash_of(law), static_cast<std::uint64_t>(index), 0});
  Tape tape(Draw::tape_length);
  for (std::uint32_t& choice : tape) choice = static_cast<std::uint32_t>(random.next());
  return tape;
}

}  // namespace slipcheck
