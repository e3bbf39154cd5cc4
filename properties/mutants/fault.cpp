#include "properties/mutants/fault.hpp"

namespace slipcheck::mutants {
namespace {

double value_of(decltype(pair_friction) coefficient, const Step& step, const Contact& contact) {
  const auto [first, second] = std::minmax(step.a(contact).index, step.b(contact).index);
  const std::vector<Body>& bodies = step.scene.scene->bodies;
  return coefficient(step.world(), bodies[first], bodies[second],
                     solver::find_override(step.scene.overrides, first, second));
}

}  // namespace

double Step::friction(const Contact& contact) const { return value_of(pair_friction, *this, contact); }

double Step::restitution(const Contact& contact) const { return value_of(pair_restitution, *this, contact); }

Vec3 Step::relative_velocity(const Contact& contact, int point) const {
  return solver::relative_velocity(contact, point, a(contact).velocity, b(contact).velocity);
}

void Step::push(const Contact& contact, int point, const Vec3& impulse) const {
  const auto apply = [](RigidBody& body, const Vec3& arm, const Vec3& on_body) {
    body.velocity.linear += body.inverse_mass * on_body;
    body.velocity.angular += solver::spin_from(body, cross(arm, on_body));
  };
  const Vec3 arm = solver::widen(contact.points[point].arm);
  apply(a(contact), arm + solver::widen(contact.pair.offset), -impulse);
  apply(b(contact), arm, impulse);
}

}  // namespace slipcheck::mutants
