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
  }
  for (const ContactImpulse& point : points) {
    if (point.normal_impulse <= 0) continue;
    patch.patch_radius += point.normal_impulse / patch.normal_impulse *
                          norm(cross(point.position - patch.position, patch.normal));
  }
  return patch;
}

// The manifold's one couple is shared out by load, which keeps each point within its own limit.
template <class Real>
void append_points(const Manifold<Real>& manifold, const SceneState<Real>& scene, const Frame& before,
                   std::vector<ContactImpulse>& impulses) {
  double load = 0;
  for (int i = 0; i < manifold.count; ++i) load += manifold.impulses[i].normal;
  const double twist_per_load =
      load > 0 ? (double{manifold.twist_impulse} + manifold.capped_twist) / load : 0;
  const int b = manifold.b - scene.first_body;
  const Vec3 normal = widen(manifold.pair.normal);
  for (int i = 0; i < manifold.count; ++i) {
    const double gap = manifold.points[i].gap;
    const Vec3 position =
        before[b].position + widen(manifold.points[i].arm) - manifold.pair.lever[1] * gap * normal;
    // Adding zero turns -0 into 0: the sign of a zero is the one thing in which SIMD targets may differ.
    const double push = scene.mass_unit * manifold.impulses[i].normal + 0.0;
    impulses.push_back({manifold.a - scene.first_body, b, position, normal, gap, push,
                        scene.mass_unit * widen(manifold.impulses[i].friction) + Vec3{},
                        twist_per_load * push + 0.0});
  }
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
  std::size_t points = 0;
  for (const Manifold<Real>* manifold : batch.contacts_of(scene)) points += manifold->count;
  impulses.reserve(points);
  for (const Manifold<Real>* manifold : batch.contacts_of(scene)) {
    const std::size_t first = impulses.size();
    append_points(*manifold, scene, before, impulses);
    if (batch.model.friction != FrictionModel::patch) continue;
    impulses[first] = as_patch(std::span(impulses).subspan(first));
    impulses.resize(first + 1);
  }
  return impulses;
}

template std::vector<ContactImpulse> impulses_of(const Batch<float>&, const SceneState<float>&, const Frame&);
template std::vector<ContactImpulse> impulses_of(const Batch<double>&, const SceneState<double>&,
                                                 const Frame&);

}  // namespace slipcheck::solver
