#pragma once

#include <span>
#include <vector>

#include "reference/collision/contact.hpp"
#include "reference/solid.hpp"

namespace slipcheck::reference {

// A point is kept if its gap is at most `distance` plus what its pair can close in `time`.
struct Reach {
  double distance = 0;  // m
  double time = 0;      // s
};

// The manifolds of all pairs with a dynamic body, with a < b, in order of (a, b).
std::vector<Manifold> detect(std::span<const Solid> solids, const Reach& reach);

}  // namespace slipcheck::reference
