#include "solver/models/restitution.hpp"

namespace slipcheck::solver {
namespace {

// Returns whether any point bounces.
template <class Real>
bool aim_bounces(Manifold<Real>& manifold, const RigidBody& a, const RigidBody& b, const World& world) {
  bool bounces = false;
  for (int i = 0; i < manifold.count && manifold.restitution > 0; ++i) {
    const double approach = -normal_velocity(manifold, i, a.approach, b.approach);
    if (approach <= world.restitution_threshold) continue;
    if (manifold.points[i].gap + world.dt * normal_velocity(manifold, i, a.velocity, b.velocity) >= 0)
      continue;
    manifold.pair.target[i] = static_cast<Real>(manifold.restitution * approach);
    bounces = true;
    // An impact is not repeated in the next step, unlike the jitter of a body at rest.
    if (approach > world.dt * norm(world.gravity)) manifold.warm_start = false;
  }
  return bounces;
}

template <class Real>
void release_opening_points(Manifold<Real>& manifold, const RigidBody& a, const RigidBody& b) {
  for (int i = 0; i < manifold.count; ++i) {
    const double opening = normal_velocity(manifold, i, a.approach, b.approach);
    Real& target = manifold.pair.target[i];
    if (opening > 0) target = std::min(target, static_cast<Real>(-manifold.restitution * opening));
  }
}

}  // namespace

template <class Real>
void Restitution<Real>::set_targets(Batch<Real>& batch, const Partition& partition) {
  if (batch.model.contact == NormalModel::soft) return;
  island_bounces_.reserve(batch.bodies.size());
  island_bounces_.assign(partition.island_count(), 0);
  for (const SceneState<Real>* scene : batch.running) {
    if (!scene->has_restitution) continue;
    for (std::size_t i = scene->first_contact; i < scene->end_contact; ++i) {
      Manifold<Real>& manifold = *batch.contacts[i];
      if (aim_bounces(manifold, batch.bodies[manifold.a], batch.bodies[manifold.b], scene->world())) {
        island_bounces_[partition.island_of(i)] = 1;
      }
    }
    for (std::size_t i = scene->first_contact; i < scene->end_contact; ++i) {
      Manifold<Real>& manifold = *batch.contacts[i];
      if (island_bounces_[partition.island_of(i)] == 0) continue;
      release_opening_points(manifold, batch.bodies[manifold.a], batch.bodies[manifold.b]);
    }
  }
}

template class Restitution<float>;
template class Restitution<double>;

}  // namespace slipcheck::solver
