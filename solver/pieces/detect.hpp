#pragma once

#include "solver/pieces/narrow_phase.hpp"
#include "solver/schedule/workers.hpp"
#include "solver/state/batch.hpp"

namespace slipcheck::solver {

// As `detect_contacts`, for a scene that has pieces. With `smooths`, it also does the work of `Seams`.
template <class Real>
void detect_piece_contacts(Batch<Real>& batch, SceneState<Real>& scene, PieceNarrowPhase& narrow_phase,
                           bool smooths, Workers& workers);

}  // namespace slipcheck::solver
