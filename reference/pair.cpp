#include "reference/pair.hpp"

#include <algorithm>
#include <utility>

namespace slipcheck::reference {
namespace {

Row make_row(const Pair& pair, const std::array<Twist, 2>& jacobians) {
  Row row;
  for (int side = 0; side < 2; ++side) {
    const Solid& solid = *pair.solids[side];
    Side& own = row.sides[side];
    own.body = pair.in_island[side];
    own.jacobian = jacobians[side];
    if (solid.body->motion == Motion::fixed) continue;
    const Real linear = dot(own.jacobian.linear, solid.velocity.linear);
    const Real angular = dot(own.jacobian.angular, solid.velocity.angular);
    row.q += linear + angular;
    row.speed += static_cast<double>(abs(linear) + abs(angular));
    if (!solid.dynamic()) continue;
    own.response = response(solid, own.jacobian);
    if (pair.inverse_mass_scale[side] == 1 && pair.inverse_inertia_scale[side] == 1) continue;
    own.response = {pair.inverse_mass_scale[side] * own.response.linear,
                    pair.inverse_inertia_scale[side] * own.response.angular};
  }
  return row;
}

}  // namespace

Pair make_pair(const Scene& scene, std::span<const Solid> solids, Manifold manifold) {
  const std::array bodies{manifold.a, manifold.b};
  const Body& a = scene.bodies[bodies[0]];
  const Body& b = scene.bodies[bodies[1]];
  Pair pair{.manifold = std::move(manifold),
            .solids = {&solids[bodies[0]], &solids[bodies[1]]},
            .friction = pair_friction(scene.world, a, b),
            .restitution = pair_restitution(scene.world, a, b)};
  for (const PairOverride& given : scene.pairs) {
    const bool reversed = given.bodies == std::array{bodies[1], bodies[0]};
    if (given.bodies != bodies && !reversed) continue;
    pair.friction = pair_friction(scene.world, a, b, &given);
    pair.restitution = pair_restitution(scene.world, a, b, &given);
    for (int side = 0; side < 2; ++side) {
      pair.inverse_mass_scale[side] = given.inverse_mass_scale[reversed ? 1 - side : side];
      pair.inverse_inertia_scale[side] = given.inverse_inertia_scale[reversed ? 1 - side : side];
    }
  }
  return pair;
}

Application application(const Pair& pair, const Contact& contact, LeverArm lever_arm) {
  if (lever_arm == LeverArm::per_body) return {contact.on_a, contact.on_b};
  Real share_of_b = 0.5;
  if (lever_arm == LeverArm::mass_weighted) {
    const Real total = pair.inverse_mass(0) + pair.inverse_mass(1);
    if (!is_zero(total)) share_of_b = pair.inverse_mass(1) / total;
  }
  const Vector point = contact.on_a + share_of_b * contact.gap * contact.normal;
  return {point, point};
}

Row impulse_row(const Pair& pair, const Application& at, const Vector& direction) {
  const auto jacobian = [&](int side, const Vector& along) {
    const Solid& solid = *pair.solids[side];
    return solid.body->motion == Motion::fixed ? Twist{}
                                               : Twist{along, cross(at[side] - solid.position, along)};
  };
  return make_row(pair, {jacobian(0, -direction), jacobian(1, direction)});
}

Row couple_row(const Pair& pair, const Vector& axis) {
  return make_row(pair, {Twist{{}, -axis}, Twist{{}, axis}});
}

Row normal_row(const Pair& pair, const Contact& contact) {
  return impulse_row(pair, {contact.on_a, contact.on_b}, contact.normal);
}

Real approach_velocity(const Pair& pair, const Row& row) {
  return dot(row.sides[0].jacobian, pair.solids[0]->approach) +
         dot(row.sides[1].jacobian, pair.solids[1]->approach);
}

// A target below zero only loosens a normal row, so it must not dilute the certificate.
void set_target(Row& row, const Real& target) {
  row.q -= target;
  row.speed += std::max(0.0, static_cast<double>(target));
}

}  // namespace slipcheck::reference
