#include "properties/fuzz/mutation.hpp"

#include <algorithm>
#include <limits>

#include "slipcheck/draw.hpp"

namespace slipcheck {
namespace {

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
