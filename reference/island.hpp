#pragma once

#include <span>
#include <vector>

#include "reference/pair.hpp"

namespace slipcheck::reference {

// Pairs that are joined through dynamic bodies.
struct Island {
  std::vector<int> bodies;  // the dynamic ones, by their place in the scene
  std::vector<Pair> pairs;
};

std::vector<Island> find_islands(const Scene& scene, std::span<const Solid> solids,
                                 std::vector<Manifold> manifolds);

}  // namespace slipcheck::reference
