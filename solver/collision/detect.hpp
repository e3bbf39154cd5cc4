#pragma once

#include "solver/schedule/workers.hpp"
#include "solver/state/batch.hpp"

namespace slipcheck::solver {

// Brings the scene's manifolds up to date with its poses, keeping the impulses of points that persist, and
// appends them to the batch's contacts. Each point's target lets it just close its gap.
template <class Real>
void detect_contacts(Batch<Real>& batch, SceneState<Real>& scene, Workers& workers);

// Sets what stays the same for as long as bodies a and b of the scene touch, and leaves it without points.
template <class Real>
void begin_manifold(Manifold<Real>& manifold, const ContactModel& model, const SceneState<Real>& scene, int a,
                    int b);

// Gives the manifold these points for this step alone, with their targets.
template <class Real>
void replace_points(Manifold<Real>& manifold, const ContactSet& contacts, const RigidBody& a,
                    const RigidBody& b, double dt);

// Lets each point just close its gap in `dt`, and forgets impulses that are no fair guess.
template <class Real>
void aim_at_gaps(Manifold<Real>& manifold, const RigidBody& a, const RigidBody& b, double dt);

}  // namespace slipcheck::solver
