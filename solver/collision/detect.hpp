#pragma once

#include "solver/schedule/workers.hpp"
#include "solver/state/batch.hpp"

namespace slipcheck::solver {

// Brings the scene's manifolds up to date with its poses, keeping the impulses of points that persist, and
// appends them to the batch's contacts. Each point's target lets it just close its gap.
template <class Real>
void detect_contacts(Batch<Real>& batch, SceneState<Real>& scene, Workers& workers);

}  // namespace slipcheck::solver
