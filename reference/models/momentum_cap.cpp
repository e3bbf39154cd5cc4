// The momentum cap. Each body gets its own angular impulse against the relative spin, bounded by mu
// times a linear impulse, so the rule depends on the unit of length and loses angular momentum.

#include "reference/models/models.hpp"

namespace slipcheck::reference {

std::array<Vector, 2> momentum_cap(const Pair& pair, const Real& normal_impulse, double static_ratio) {
  const Vector& normal = pair.manifold.points.front().normal;
  const Vector spin =
      dot(pair.solids[1]->velocity.angular - pair.solids[0]->velocity.angular, normal) * normal;
  const Real sliding_limit = pair.friction * normal_impulse;
  std::array<Vector, 2> changes;
  for (int side = 0; side < 2; ++side) {
    const Solid& solid = *pair.solids[side];
    if (!solid.dynamic() || is_zero(spin)) continue;
    const Real momentum = norm(each_times(exact(solid.body->inertia), to_body(solid.axes, spin)));
    const Real share = momentum <= static_ratio * sliding_limit ? Real(1) : sliding_limit / momentum;
    changes[side] = share * pair.inverse_inertia_scale[side] * (side == 0 ? spin : -spin);
  }
  return changes;
}

}  // namespace slipcheck::reference
