#pragma once

#include "solver/state/batch.hpp"

namespace slipcheck::solver {

// Once after the sweeps, gives each body of a manifold an angular impulse of its own against the relative
// spin about the normal: all of L = I (s n) if |L| <= static_ratio mu lambda_n, or else mu lambda_n along L.
template <class Real>
void cap_spin_momentum(Batch<Real>& batch);

}  // namespace slipcheck::solver
