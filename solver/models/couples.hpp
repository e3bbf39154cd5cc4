#pragma once

// The couples that only some scenes have: rolling friction's and the momentum cap's. They are kept beside the
// manifolds, so that other scenes neither carry nor load them.

#include <vector>

#include "solver/state/batch.hpp"

namespace slipcheck::solver {

template <class Real>
class Couples {
 public:
  // Gives a step's contacts their records, each starting from the rolling impulse that it had.
  void renew(Batch<Real>& batch) {
    batch.couples = nullptr;
    if (batch.has_rolling_friction || batch.model.spin == SpinModel::momentum_cap) carry_over(batch);
  }

  // Gives records to the new contacts of an encounter in that step. A copy of one of the step's manifolds
  // shares the original's, which so gets the encounter's impulse.
  void extend(Batch<Real>& encounter);

 private:
  void carry_over(Batch<Real>& batch);
  void add(Manifold<Real>& manifold, const World& world, const Triple<Real>& guess);

  std::vector<Couple<Real>> present_, previous_;
};

}  // namespace slipcheck::solver
