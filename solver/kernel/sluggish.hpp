#pragma once

// Contacts at which a velocity that is small enough to pass for converged stands for a large impulse.
//
// A row's velocity answers to an impulse with the mobility K of the more nimble of its two bodies, and that
// is what a sweep corrects by. But if other contacts hold the nimble body, only the sluggish one can give
// way, with a far lower mobility k. A velocity error u then hides an error of u / k in the impulses. Each
// step adds to u unseen, and the step in which it passes the tolerance must take back all that momentum at
// once.

#include "solver/state/batch.hpp"

namespace slipcheck::solver {

// m/s: the error of velocity that leaves the manifold's impulses right to a small share of its load, or as
// right as `tolerance` would with only the nimble body to move. Infinite if it bears no load.
template <class Real>
double tolerance_for_impulses(const Batch<Real>& batch, const Manifold<Real>& manifold, double tolerance);

}  // namespace slipcheck::solver
