#pragma once

// Turns the solver's state into what an engine reports.

#include "slipcheck/engine.hpp"
#include "solver/state/batch.hpp"

namespace slipcheck::solver {

// The bodies' states: added to a frame that has room for them, or as a new one.
void append_states(std::span<const RigidBody> bodies, Frame& frame);
Frame frame_of(std::span<const RigidBody> bodies);

// The impulses of the scene's latest step, given the frame that it started from.
template <class Real>
std::vector<ContactImpulse> impulses_of(const Batch<Real>& batch, const SceneState<Real>& scene,
                                        const Frame& before);

// Adds the impulses of a meeting within the step, from the batch that has just solved it.
template <class Real>
void append_later_impulses(const Batch<Real>& encounter, std::vector<ContactImpulse>& impulses);

}  // namespace slipcheck::solver
