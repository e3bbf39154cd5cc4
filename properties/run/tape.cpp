#include "properties/run/tape.hpp"

#include <rapidcheck/Gen.h>
#include <rapidcheck/Random.h>
#include <rapidcheck/shrinkable/Create.h>

#include <algorithm>
#include <limits>

#include "properties/result/tally.hpp"
#include "slipcheck/draw.hpp"

namespace slipcheck {
namespace {

// gen::container would split the generator and allocate for each choice, which costs as much as
// simulating a small scene.
rc::Gen<Tape> tapes() {
  return [](rc::Random random, int /*size*/) {
    Tape tape(Draw::tape_length);
    for (std::uint32_t& choice : tape) choice = static_cast<std::uint32_t>(random.next());
    return rc::shrinkable::just(std::move(tape));
  };
}

std::uint32_t mutate_choice(std::uint32_t choice, Draw& noise) {
  constexpr double last = std::numeric_limits<std::uint32_t>::max();
  const double kind = noise.uniform(0, 1);
  if (kind < 0.1) return noise.chance(0.5) ? static_cast<std::uint32_t>(last) : 0;
  if (kind < 0.3) return static_cast<std::uint32_t>(noise.uniform(0, last));
  // Steps of every size, since an error may peak on a slope or at a narrow edge.
  const double step = noise.around_zero(last * noise.scale(1e-4, 0.5, 0.1));
  return static_cast<std::uint32_t>(std::clamp(choice + step, 0.0, last));
}

}  // namespace

Tape random_tape(std::uint64_t seed, std::string_view law, std::int64_t index) {
  // Calling a generator touches none of RapidCheck's global state, unlike rc::check and operator*.
  const rc::Random random(rc::Random::Key{seed, hash_of(law), static_cast<std::uint64_t>(index), 0});
  return tapes()(random, rc::kNominalSize).value();
}

Tape mutate(Tape parent, std::size_t used, const Tape& noise) {
  Draw draw(noise);
  const int reach = static_cast<int>(std::clamp<std::size_t>(used, 1, parent.size()));
  const int changes = 1 + draw.index(2 + reach / 8);
  for (int i = 0; i < changes; ++i) {
    std::uint32_t& choice = parent[draw.index(reach)];
    choice = mutate_choice(choice, draw);
  }
  return parent;
}

}  // namespace slipcheck
