#include "solver/pieces/lean.hpp"

#include "solver/pieces/piece.hpp"

namespace slipcheck::solver {

// A body with the angular momentum L about the centre, relative to the other body, presses down on the side
// L × n, for the normal n that points into it.
Vec3 Leaning::at(const Vec3& centre, const Vec3& normal) const {
  // Of the moment that a step's gravity could give: less is the error of the last solve.
  constexpr double negligible = 1e-4;
  const auto position = [&](const RigidBody& body) {
    return body.collider.position + (time - body.clock) * body.velocity.linear;
  };
  Vec3 lean;
  double moment_of_fall = 0;
  for (const RigidBody* body : {a, b}) {
    if (!body->is_dynamic()) continue;
    const RigidBody& other = body == a ? *b : *a;
    const Vec3 velocity = body->velocity.linear - other.velocity.linear -
                          cross(other.velocity.angular, position(*body) - position(other));
    const Vec3 momentum = angular_momentum(*body, body->velocity.angular - other.velocity.angular) +
                          cross(position(*body) - centre, velocity) / body->inverse_mass;
    lean += cross(momentum, body == b ? normal : -normal);
    moment_of_fall += body->collider.size * norm(fall) / body->inverse_mass;
  }
  if (norm(lean) > negligible * moment_of_fall) return direction(lean);
  // Bodies that fall together have no relative motion until the lower one is stopped. Then the upper one's
  // fall is what counts.
  const bool b_is_upper = dot(fall, normal) < 0;
  const RigidBody& upper = b_is_upper ? *b : *a;
  const Vec3 by_weight = cross(cross(position(upper) - centre, fall), b_is_upper ? normal : -normal);
  return upper.is_dynamic() && norm(by_weight) > negligible * upper.collider.size * norm(fall)
             ? direction(by_weight)
             : Vec3{};
}

}  // namespace slipcheck::solver
