#include "solver/models/momentum_cap.hpp"

namespace slipcheck::solver {
namespace {

// Returns the angular impulse that the body got.
template <class Real>
Vec3 brake(RigidBody& body, const Vec3& spin, double sliding_limit, double static_ratio,
           double inertia_scale) {
  if (!body.is_dynamic()) return {};
  const Vec3 momentum = angular_momentum(body, spin);
  const Vec3 impulse =
      norm(momentum) <= static_ratio * sliding_limit ? -momentum : -sliding_limit * direction(momentum);
  body.velocity.angular = rounded<Real>(body.velocity.angular + inertia_scale * spin_from(body, impulse));
  return impulse;
}

}  // namespace

template <class Real>
void cap_spin_momentum(Batch<Real>& batch) {
  for (Manifold<Real>* manifold : batch.contacts) {
    const PairTerms<Real>& pair = manifold->pair;
    RigidBody& a = batch.bodies[manifold->a];
    RigidBody& b = batch.bodies[manifold->b];
    double limit = 0;
    for (int i = 0; i < manifold->count; ++i) limit += double{pair.friction} * manifold->impulses[i].normal;
    const Vec3 normal = widen(pair.normal);
    const Vec3 spin = dot(b.velocity.angular - a.velocity.angular, normal) * normal;
    brake<Real>(a, -spin, limit, batch.model.static_ratio, pair.inverse_inertia_scale[0]);
    const Vec3 on_b = brake<Real>(b, spin, limit, batch.model.static_ratio, pair.inverse_inertia_scale[1]);
    (*batch.couples)[manifold->couple].capped_twist = static_cast<Real>(dot(on_b, normal));
  }
}

template void cap_spin_momentum(Batch<float>&);
template void cap_spin_momentum(Batch<double>&);

}  // namespace slipcheck::solver
