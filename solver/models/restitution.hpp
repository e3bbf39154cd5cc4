#pragma once

// Newton's impact law, with Moreau's rule for the other contacts of an island.

#include <vector>

#include "solver/schedule/partition.hpp"
#include "solver/state/batch.hpp"

namespace slipcheck::solver {

// The velocity of b's surface against a's at a point of the manifold.
template <class Real>
Vec3 relative_velocity(const Manifold<Real>& manifold, int point, const Velocity& a, const Velocity& b) {
  const Vec3 arm = widen(manifold.points[point].arm);
  return b.linear - a.linear + cross(b.angular, arm) - cross(a.angular, arm + widen(manifold.pair.offset));
}

// Positive when the bodies part.
template <class Real>
double normal_velocity(const Manifold<Real>& manifold, int point, const Velocity& a, const Velocity& b) {
  return dot(widen(manifold.pair.normal), relative_velocity(manifold, point, a, b));
}

// Makes the bouncing points aim for rest instead. Returns whether there were any.
template <class Real>
bool cancel_bounces(std::span<Manifold<Real>* const> island) {
  bool any = false;
  for (Manifold<Real>* manifold : island) {
    for (int i = 0; i < manifold->count; ++i) {
      any = any || manifold->pair.target[i] > 0;
      manifold->pair.target[i] = std::min<Real>(manifold->pair.target[i], 0);
    }
  }
  return any;
}

template <class Real>
class Restitution {
 public:
  // A point that would close in this step, and approaches faster than the threshold, aims for e times
  // its approach speed. Where one does, each opening point of the island may close at e times its own
  // speed: holding those back would add energy.
  void set_targets(Batch<Real>& batch, const Partition& partition);

 private:
  std::vector<char> island_bounces_;
};

}  // namespace slipcheck::solver
