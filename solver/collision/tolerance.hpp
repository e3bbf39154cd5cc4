#pragma once

// The lengths, in m, below which a pair's gaps and overlaps do not count.

#include "solver/state/body.hpp"

namespace slipcheck::solver {

struct Tolerance {
  double size = 0;   // the smallest radius or half extent of the pair's dynamic bodies
  double slop = 0;   // the overlap that is left alone
  double touch = 0;  // the gap up to which the bodies touch
};

inline Tolerance tolerance_of(const RigidBody& a, const RigidBody& b) {
  constexpr double slop_share = 1e-3;
  // Each body's position and orientation are rounded.
  constexpr double roundings = 4;
  const auto size_of = [](const RigidBody& body) {
    return body.is_dynamic() ? body.collider.size : HUGE_VAL;
  };
  const double size = std::min(size_of(a), size_of(b));
  const double slop = slop_share * size;
  return {size, slop, slop / 20 + roundings * std::max(a.resolution, b.resolution)};
}

}  // namespace slipcheck::solver
