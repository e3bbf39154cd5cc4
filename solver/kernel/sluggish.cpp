#include "solver/kernel/sluggish.hpp"

#include <algorithm>
#include <cmath>

namespace slipcheck::solver {
namespace {

double outer_size(const RigidBody& body) {
  return is_bounded(body.collider.shape) ? body.reach + body.collider.radius : HUGE_VAL;
}

}  // namespace

template <class Real>
double tolerance_for_impulses(const Batch<Real>& batch, const Manifold<Real>& manifold, double tolerance) {
  constexpr double share_of_load = 1e-3;
  double load = 0;
  for (int i = 0; i < manifold.count; ++i) load += manifold.impulses[i].normal;
  if (!(load > 0)) return HUGE_VAL;

  const std::array bodies{&batch.bodies[manifold.a], &batch.bodies[manifold.b]};
  // The furthest that the load can shift, to turn a body.
  const double lever = std::min(outer_size(*bodies[0]), outer_size(*bodies[1]));
  double least = HUGE_VAL;  // k, in 1/kg
  double most = 0;          // K
  for (int side = 0; side < 2; ++side) {
    if (!manifold.moves[side]) continue;
    const Vec3 root = lever * bodies[side]->inverse_root_inertia;
    const double turning = manifold.pair.inverse_inertia_scale[side];
    for (const double mobility :
         {bodies[side]->inverse_mass * manifold.pair.inverse_mass_scale[side], turning * root.x * root.x,
          turning * root.y * root.y, turning * root.z * root.z}) {
      if (mobility > 0) least = std::min(least, mobility);
      most = std::max(most, mobility);
    }
  }
  return least * std::max(share_of_load * load, tolerance / most);
}

template double tolerance_for_impulses(const Batch<float>&, const Manifold<float>&, double);
template double tolerance_for_impulses(const Batch<double>&, const Manifold<double>&, double);

}  // namespace slipcheck::solver
