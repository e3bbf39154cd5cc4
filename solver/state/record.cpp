#include "solver/state/record.hpp"

namespace slipcheck::solver {
namespace {

// Makes one entry of a patch's points, at their mean.
ContactImpulse as_patch(std::span<const ContactImpulse> points) {
  ContactImpulse patch{points[0].a, points[0].b, {}, points[0].normal};
  const double part = 1 / static_cast<double>(points.size());
  for (const ContactImpulse& point : points) {
    patch.position += part * point.position;
    patch.gap += part * point.gap;
    patch.normal_impulse += point.normal_impulse;
    patch.friction_impulse += point.friction_impulse;
    patch.twist_impulse += point.twist_impulse;
    patch.rolling_impulse += point.rolling_impulse;
  }
  for (const ContactImpulse& point : points) {
    if (point.normal_impulse <= 0) continue;
    patch.patch_radius += point.normal_impulse / patch.normal_impulse *
                          norm(cross(point.position - patch.position, patch.normal));
  }
  return patch;
}

// The manifold's couples are shared out by load, which keeps each point within its own limit.
template <class Real>
void append_points(const Batch<Real>& batch, const Manifold<Real>& manifold, double mass_unit,
                   const Vec3& centre_of_b, std::vector<ContactImpulse>& impulses) {
  const std::size_t first = impulses.size();
  const double load = load_of(manifold);
  const Couple<Real> couple = batch.couples != nullptr ? (*batch.couples)[manifold.couple] : Couple<Real>{};
  const double twist_per_load = load > 0 ? (double{manifold.twist_impulse} + couple.capped_twist) / load : 0;
  const int a = batch.bodies[manifold.a].index;
  const int b = batch.bodies[manifold.b].index;
  const Vec3 normal = widen(manifold.pair.normal);
  for (int i = 0; i < manifold.count; ++i) {
    const double gap = manifold.points[i].gap;
    const Vec3 position = centre_of_b + widen(manifold.points[i].arm) - manifold.pair.lever[1] * gap * normal;
    // Adding zero turns -0 into 0: the sign of a zero is the one thing in which SIMD targets may differ.
    const double push = mass_unit * manifold.impulses[i].normal + 0.0;
    impulses.push_back({a, b, position, normal, gap, push,
                        mass_unit * widen(manifold.impulses[i].friction) + Vec3{},
                        twist_per_load * push + 0.0});
    if (couple.rolling_friction > 0 && load > 0)
      impulses.back().rolling_impulse = push / load * widen(couple.rolling_impulse) + Vec3{};
  }
  if (batch.model.friction != FrictionModel::patch || manifold.count == 0) return;
  impulses[first] = as_patch(std::span(impulses).subspan(first));
  impulses.resize(first + 1);
}

}  // namespace

// Field by field, since a whole state would be put together on the stack first, which is slower.
void append_states(std::span<const RigidBody> bodies, Frame& frame) {
  static const BodyState blank;
  for (const RigidBody& body : bodies) {
    BodyState& state = frame.emplace_back(blank);
    state.position = body.collider.position;
    state.orientation = body.orientation;
    state.velocity = body.velocity.linear;
    state.angular_velocity = body.velocity.angular;
  }
}

Frame frame_of(std::span<const RigidBody> bodies) {
  Frame frame;
  frame.reserve(bodies.size());
  append_states(bodies, frame);
  return frame;
}

template <class Real>
std::vector<ContactImpulse> impulses_of(const Batch<Real>& batch, const SceneState<Real>& scene,
                                        const Frame& before) {
  std::vector<ContactImpulse> impulses;
  std::size_t points = scene.later_impulses.size();
  for (const Manifold<Real>* manifold : batch.contacts_of(scene)) points += manifold->count;
  impulses.reserve(points);
  for (const Manifold<Real>* manifold : batch.contacts_of(scene)) {
    append_points(batch, *manifold, scene.mass_unit, before[manifold->b - scene.first_body].position,
                  impulses);
  }
  impulses.insert(impulses.end(), scene.later_impulses.begin(), scene.later_impulses.end());
  return impulses;
}

template <class Real>
void append_later_impulses(const Batch<Real>& encounter, std::vector<ContactImpulse>& impulses) {
  for (const Manifold<Real>* manifold : encounter.contacts) {
    append_points(encounter, *manifold, encounter.scenes[0].mass_unit,
                  encounter.bodies[manifold->b].collider.position, impulses);
  }
}

template void append_later_impulses(const Batch<float>&, std::vector<ContactImpulse>&);
template void append_later_impulses(const Batch<double>&, std::vector<ContactImpulse>&);
template std::vector<ContactImpulse> impulses_of(const Batch<float>&, const SceneState<float>&, const Frame&);
template std::vector<ContactImpulse> impulses_of(const Batch<double>&, const SceneState<double>&,
                                                 const Frame&);

}  // namespace slipcheck::solver
