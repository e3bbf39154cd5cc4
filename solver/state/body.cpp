#include "solver/state/body.hpp"

#include <limits>
#include <optional>

#include "scene/shapes/compound.hpp"
#include "scene/shapes/shapes.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::solver {
namespace {

// Solves m = w + half_step (e_x m_y m_z, e_y m_z m_x, e_z m_x m_y) by Newton's method.
std::optional<Vec3> midpoint_spin(const Vec3& w, const Vec3& euler, double half_step) {
  constexpr int most_iterations = 20;
  constexpr double squared_tolerance = 1e-30;
  const Vec3 e = half_step * euler;
  Vec3 m = w + times(e, {w.y * w.z, w.z * w.x, w.x * w.y});
  for (int i = 0; i < most_iterations; ++i) {
    const Vec3 defect = w + times(e, {m.y * m.z, m.z * m.x, m.x * m.y}) - m;
    if (dot(defect, defect) <= squared_tolerance * dot(m, m)) return m + defect;
    const Axes slope{{{1, -e.x * m.z, -e.x * m.y}, {-e.y * m.z, 1, -e.y * m.x}, {-e.z * m.y, -e.z * m.x, 1}}};
    const Axes adjugate{cross(slope[1], slope[2]), cross(slope[2], slope[0]), cross(slope[0], slope[1])};
    m += (1 / dot(slope[0], adjugate[0])) * to_world(adjugate, defect);
  }
  return std::nullopt;
}

// As `rotation`, but with series in place of sine, cosine and root for the small turns of most steps.
[[gnu::always_inline]] inline Quat exponential_map(const Vec3& turn) {
  const double s = dot(turn, turn) / 4;  // the half angle, squared
  if (s > 1e-3) return rotation(turn);
  const double cosine = 1 + s * (-1.0 / 2 + s * (1.0 / 24 + s * (-1.0 / 720 + s * (1.0 / 40320))));
  const double sinc = 1 + s * (-1.0 / 6 + s * (1.0 / 120 + s * (-1.0 / 5040 + s * (1.0 / 362880))));
  return {cosine, sinc / 2 * turn.x, sinc / 2 * turn.y, sinc / 2 * turn.z};
}

// One Newton step towards unit length, which is enough for a product of two rounded unit quaternions.
Quat renormalized(const Quat& q) {
  const double scale = 1.5 - 0.5 * (q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z);
  return {scale * q.w, scale * q.x, scale * q.y, scale * q.z};
}

Vec3 half_extents_around(const Body& body) {
  const auto support = model_of(body.shape).support;
  const auto half = [&](const Vec3& axis) { return std::max(support(body, axis), support(body, -axis)); };
  return {half({1, 0, 0}), half({0, 1, 0}), half({0, 0, 1})};
}

double reach_of(const Body& body, const Vec3& core) {
  if (body.shape == Shape::cylinder) return std::hypot(core.x, core.z);
  if (body.shape != Shape::hull && body.shape != Shape::compound) return norm(core);
  double reach = 0;
  if (body.shape == Shape::hull) {
    for (const Vec3& point : body.points) reach = std::max(reach, norm(point));
    return reach;
  }
  for (const Part& part : body.parts) {
    const RigidBody solid = make_rigid_body<double>(body_of(part));
    reach = std::max(reach, norm(part.position) + solid.reach + solid.collider.radius);
  }
  return std::min(reach, norm(core));
}

template <class Real>
Collider make_collider(const Body& body) {
  Collider collider;
  collider.shape = body.shape;
  collider.position = rounded<Real>(body.start.position);
  switch (body.shape) {
    case Shape::plane:
      collider.size = HUGE_VAL;
      return collider;
    case Shape::box:
      collider.core = rounded<Real>(body.half_extents);
      collider.size = -largest(-collider.core);
      return collider;
    case Shape::capsule:
      collider.core.z = rounded<Real>(body.half_length);
      collider.radius = collider.size = rounded<Real>(body.radius);
      return collider;
    case Shape::sphere:
      collider.radius = collider.size = rounded<Real>(body.radius);
      return collider;
    case Shape::cylinder:
      collider.core = rounded<Real>(Vec3{body.radius, body.radius, body.half_length});
      collider.size = -largest(-collider.core);
      return collider;
    case Shape::hull:
    case Shape::compound:
    case Shape::mesh:
    case Shape::heightfield:
      collider.core = half_extents_around(body);
      collider.size = model_of(body.shape).inradius(body);
      return collider;
  }
  throw InputError("the float solver does not know a body's shape");
}

}  // namespace

template <class Real>
RigidBody make_rigid_body(const Body& body, double mass_unit) {
  RigidBody made;
  made.collider = make_collider<Real>(body);
  made.orientation = rounded<Real>(body.start.orientation);
  made.collider.axes = axes_of(made.orientation);
  made.reach = reach_of(body, made.collider.core);
  made.motion = body.motion;
  if (body.motion != Motion::fixed) {
    made.velocity = {rounded<Real>(body.start.velocity), rounded<Real>(body.start.angular_velocity)};
  }
  if (body.motion == Motion::dynamic) {
    const Vec3 i = body.inertia / mass_unit;
    made.inverse_mass = mass_unit / body.mass;
    made.inverse_root_inertia = {1 / std::sqrt(i.x), 1 / std::sqrt(i.y), 1 / std::sqrt(i.z)};
    made.euler = {(i.y - i.z) / i.x, (i.z - i.x) / i.y, (i.x - i.y) / i.z};
  }
  return made;
}

void apply_gyroscopic_term(RigidBody& body, double dt) {
  constexpr double most_substeps = 64;
  const Vec3 start = to_local(body.collider.axes, body.velocity.angular);
  const double wanted = std::ceil(2 * dt * norm(start));
  const int substeps = wanted > 1 ? static_cast<int>(std::min(wanted, most_substeps)) : 1;
  Vec3 w = start;
  for (int i = 0; i < substeps; ++i) {
    // Newton fails only at many turns a step, where leaving the spin alone keeps both invariants.
    const std::optional<Vec3> middle = midpoint_spin(w, body.euler, dt / (2 * substeps));
    if (!middle) break;
    w = 2 * *middle - w;
  }
  body.velocity.angular += to_world(body.collider.axes, w - start);
}

template <class Real>
void displace(RigidBody& body, const Vec3& shift, const Vec3& turn) {
  constexpr Vec3 ones{1, 1, 1};
  const Vec3 after = rounded<Real>(body.collider.position + shift);
  body.odometer += dot(absolute(after - body.collider.position), ones);
  body.collider.position = after;
  // Rounding would swallow a smaller turn at all but a few orientations.
  const double angle = dot(absolute(turn), ones);
  if (angle < std::numeric_limits<Real>::epsilon() / 4) return;
  body.odometer += is_bounded(body.collider.shape) ? angle * body.reach : HUGE_VAL;
  body.orientation = rounded<Real>(renormalized(exponential_map(turn) * body.orientation));
  body.collider.axes = axes_of(body.orientation);
}

template RigidBody make_rigid_body<float>(const Body&, double);
template RigidBody make_rigid_body<double>(const Body&, double);
template void displace<float>(RigidBody&, const Vec3&, const Vec3&);
template void displace<double>(RigidBody&, const Vec3&, const Vec3&);

}  // namespace slipcheck::solver
