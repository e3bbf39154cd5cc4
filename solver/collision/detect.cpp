#include "solver/collision/detect.hpp"

#include <utility>

#include "solver/collision/tolerance.hpp"
#include "solver/models/lever_arm.hpp"
#include "solver/state/prefetch.hpp"

namespace slipcheck::solver {
namespace {

// Hands each old point's impulse to the new point with its feature, or else to the nearest one left.
template <class Real>
void carry_impulses(Manifold<Real>& manifold, const ContactSet& contacts) {
  const std::array<PointImpulse<Real>, max_points> old = manifold.impulses;
  std::array<bool, max_points> given{};
  std::array<bool, max_points> taken{};
  manifold.impulses = {};
  const auto hand_over = [&](int from, int to) {
    manifold.impulses[to] = old[from];
    given[from] = taken[to] = true;
  };
  for (int from = 0; from < manifold.count; ++from) {
    for (int to = 0; to < contacts.count && !given[from]; ++to) {
      if (!taken[to] && contacts.points[to].feature == manifold.features[from]) hand_over(from, to);
    }
  }
  for (int from = 0; from < manifold.count; ++from) {
    int nearest = -1;
    double least = HUGE_VAL;
    for (int to = 0; to < contacts.count && !given[from]; ++to) {
      const Vec3 apart = contacts.points[to].arm - widen(manifold.points[from].arm);
      if (taken[to] || dot(apart, apart) >= least) continue;
      least = dot(apart, apart);
      nearest = to;
    }
    if (nearest >= 0) hand_over(from, nearest);
  }
}

template <class Real>
[[gnu::always_inline]] inline void set_points(Manifold<Real>& manifold, const ContactSet& contacts) {
  bool same_points = manifold.count == contacts.count;
  for (int i = 0; i < contacts.count; ++i) same_points &= manifold.features[i] == contacts.points[i].feature;
  if (!same_points && manifold.count > 0) carry_impulses(manifold, contacts);
  manifold.count = contacts.count;
  manifold.pair.normal = narrow<Real>(contacts.normal);
  for (int i = 0; i < contacts.count; ++i) {
    const ContactPoint& point = contacts.points[i];
    manifold.features[i] = static_cast<std::int16_t>(point.feature);
    manifold.points[i] = {narrow<Real>(point.arm), static_cast<Real>(point.gap)};
  }
}

template <class Real>
[[gnu::always_inline]] inline void begin_step(Manifold<Real>& manifold, Real resolution, Real per_dt) {
  if (!std::exchange(manifold.warm_start, true)) {
    manifold.impulses = {};
    manifold.twist_impulse = 0;
  }
  Real deepest = 0;
  for (int i = 0; i < manifold.count; ++i) {
    const Real gap = manifold.points[i].gap;
    // A gap that the positions cannot resolve would be closed again in every step.
    manifold.pair.target[i] = gap * (gap > resolution ? -per_dt : 0);
    deepest = std::min(deepest, gap);
  }
  manifold.overlaps = -deepest > manifold.pair.slop + resolution;
}

template <class Real>
int take_slot(ManifoldPool<Real>& pool) {
  if (pool.free_slots.empty()) {
    pool.slots.emplace_back();
    pool.free_slots.reserve(pool.slots.capacity());
    pool.touching.reserve(pool.slots.capacity());
    pool.on_supports.reserve(pool.slots.capacity());
    return static_cast<int>(pool.slots.size()) - 1;
  }
  const int slot = pool.free_slots.back();
  pool.free_slots.pop_back();
  return slot;
}

// Returns whether the pair touches. If it does, it has a slot.
template <class Real>
bool update_pair(const ContactModel& model, const SceneState<Real>& scene, ManifoldPool<Real>& pool,
                 Pair& pair, Real per_dt, ContactSet& contacts) {
  const RigidBody& a = scene.bodies[pair.a];
  const RigidBody& b = scene.bodies[pair.b];
  if (!overlap(a.bounds, b.bounds)) return false;
  Manifold<Real>* manifold = pair.slot == Pair::no_slot ? nullptr : &pool.slots[pair.slot];
  const double margin = contact_margin(model, scene.world(), scene.sag, a, b);
  const double odometers = a.odometer + b.odometer;
  const double resolution = std::max(a.resolution, b.resolution);
  // The points stand for as long as nothing has changed by more than a rounding of the positions.
  if (!(manifold && odometers - manifold->odometers + std::abs(margin - manifold->margin) < resolution)) {
    collide(a.collider, b.collider, margin, contacts);
    if (contacts.count == 0) return false;
    if (!manifold) {
      pair.slot = take_slot(pool);
      manifold = &pool.slots[pair.slot];
      begin_manifold(*manifold, model, scene, pair.a, pair.b);
    }
    set_points(*manifold, contacts);
    manifold->pair.offset = narrow<Real>(b.collider.position - a.collider.position);
    manifold->odometers = odometers;
    manifold->margin = static_cast<Real>(margin);
  }
  begin_step(*manifold, static_cast<Real>(resolution), per_dt);
  return true;
}

template <class Real>
void update_group(const ContactModel& model, SceneState<Real>& scene, std::size_t group) {
  constexpr std::size_t look_ahead = 12;
  const std::span<Pair> pairs = scene.broad_phase.pairs(group);
  ManifoldPool<Real>& pool = scene.pools[group];
  const auto per_dt = static_cast<Real>(1 / scene.world().dt);
  ContactSet contacts;
  pool.touching.clear();
  pool.on_supports.clear();
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (i + look_ahead < pairs.size()) {
      const Pair& coming = pairs[i + look_ahead];
      prefetch(scene.bodies[coming.b]);
      if (coming.slot != Pair::no_slot) prefetch(pool.slots[coming.slot]);
    }
    Pair& pair = pairs[i];
    if (update_pair(model, scene, pool, pair, per_dt, contacts)) {
      pool.touching.push_back(pair.slot);
      if (scene.bodies[pair.a ^ pair.b ^ pair.owner].is_dynamic()) continue;
      pool.on_supports.emplace_back(pair.owner, pair.slot);
    } else if (pair.slot != Pair::no_slot) {
      pool.free_slots.push_back(std::exchange(pair.slot, Pair::no_slot));
    }
  }
}

}  // namespace

template <class Real>
void begin_manifold(Manifold<Real>& manifold, const ContactModel& model, const SceneState<Real>& scene, int a,
                    int b) {
  const World& world = scene.world();
  const PairOverride plain;
  const PairOverride* found = find_override(scene.overrides, std::min(a, b), std::max(a, b));
  const PairOverride& values = found != nullptr ? *found : plain;
  // Most scenes have no materials, and need not wait for their bodies to come from memory.
  static const Body without_material;
  const Body& given_a = scene.has_materials ? scene.scene->bodies[a] : without_material;
  const Body& given_b = scene.has_materials ? scene.scene->bodies[b] : without_material;

  manifold = {};
  manifold.a = scene.first_body + a;
  manifold.b = scene.first_body + b;
  manifold.restitution = static_cast<Real>(pair_restitution(world, given_a, given_b, found));
  PairTerms<Real>& pair = manifold.pair;
  pair.friction = static_cast<Real>(pair_friction(world, given_a, given_b, found));
  pair.spinning_friction =
      model.spin == SpinModel::torsional ? static_cast<Real>(world.spinning_friction) : 0;
  pair.dt = static_cast<Real>(world.dt);

  std::array<double, 2> inverse_mass{};
  for (int side = 0; side < 2; ++side) {
    const int index = side == 0 ? a : b;
    const RigidBody& body = scene.bodies[index];
    const int listed = values.bodies[0] == index ? 0 : 1;
    manifold.moves[side] = body.is_dynamic();
    pair.inverse_mass_scale[side] = static_cast<Real>(values.inverse_mass_scale[listed]);
    pair.inverse_inertia_scale[side] = static_cast<Real>(values.inverse_inertia_scale[listed]);
    inverse_mass[side] = body.inverse_mass * values.inverse_mass_scale[listed];
  }
  const std::array<double, 2> lever = lever_positions(model, inverse_mass[0], inverse_mass[1]);
  pair.lever = {static_cast<Real>(lever[0]), static_cast<Real>(lever[1])};
  pair.slop = static_cast<Real>(tolerance_of(scene.bodies[a], scene.bodies[b]).slop);
}

template <class Real>
void replace_points(Manifold<Real>& manifold, const ContactSet& contacts, const RigidBody& a,
                    const RigidBody& b, double dt) {
  set_points(manifold, contacts);
  manifold.pair.offset = narrow<Real>(b.collider.position - a.collider.position);
  manifold.odometers = -HUGE_VAL;
  if (contacts.count == 0) manifold.warm_start = false;
  aim_at_gaps(manifold, a, b, dt);
}

template <class Real>
void aim_at_gaps(Manifold<Real>& manifold, const RigidBody& a, const RigidBody& b, double dt) {
  begin_step(manifold, static_cast<Real>(std::max(a.resolution, b.resolution)), static_cast<Real>(1 / dt));
}

template <class Real>
void detect_contacts(Batch<Real>& batch, SceneState<Real>& scene, Workers& workers) {
  scene.broad_phase.update(scene.bodies, workers);
  workers.for_each(scene.pools.size(), [&](std::size_t group) { update_group(batch.model, scene, group); });
  scene.first_contact = batch.contacts.size();
  for (ManifoldPool<Real>& pool : scene.pools) {
    for (const int slot : pool.touching) batch.contacts.push_back(&pool.slots[slot]);
  }
  scene.end_contact = batch.contacts.size();
}

template void begin_manifold(Manifold<float>&, const ContactModel&, const SceneState<float>&, int, int);
template void replace_points(Manifold<float>&, const ContactSet&, const RigidBody&, const RigidBody&, double);
template void aim_at_gaps(Manifold<float>&, const RigidBody&, const RigidBody&, double);
template void begin_manifold(Manifold<double>&, const ContactModel&, const SceneState<double>&, int, int);
template void replace_points(Manifold<double>&, const ContactSet&, const RigidBody&, const RigidBody&,
                             double);
template void aim_at_gaps(Manifold<double>&, const RigidBody&, const RigidBody&, double);
template void detect_contacts(Batch<float>&, SceneState<float>&, Workers&);
template void detect_contacts(Batch<double>&, SceneState<double>&, Workers&);

}  // namespace slipcheck::solver
