#include "solver/pieces/detect.hpp"

#include <limits>

#include "scene/interrupt.hpp"
#include "solver/collision/detect.hpp"
#include "solver/collision/seams.hpp"
#include "solver/pieces/flush.hpp"

namespace slipcheck::solver {
namespace {

// rad: a manifold whose normal has turned by less in a step is still the same.
constexpr double lasting_normal_angle = 0.3;

template <class Real>
bool is_continued_by(const Manifold<Real>& old, const Vec3& normal) {
  return old.warm_start && is_along(widen(old.pair.normal), normal, lasting_normal_angle);
}

// Points have no names here, since a rim's move round it. So each old impulse goes to the nearest new point.
template <class Real>
void carry_to_nearest(std::span<const Manifold<Real>> olds, std::span<Manifold<Real>> news) {
  for (const Manifold<Real>& old : olds) {
    for (int from = 0; from < old.count; ++from) {
      PointImpulse<Real>* nearest = nullptr;
      double least = HUGE_VAL;
      for (Manifold<Real>& manifold : news) {
        for (int to = 0; to < manifold.count && is_continued_by(old, widen(manifold.pair.normal)); ++to) {
          const Vec3 apart = widen(manifold.points[to].arm) - widen(old.points[from].arm);
          if (dot(apart, apart) >= least) continue;
          least = dot(apart, apart);
          nearest = &manifold.impulses[to];
        }
      }
      if (nearest == nullptr) continue;
      const PointImpulse<Real>& given = old.impulses[from];
      *nearest = {narrow<Real>(widen(nearest->friction) + widen(given.friction)),
                  nearest->normal + given.normal};
    }
  }
}

// The manifolds that the pair had in the last step, from its slot on.
template <class Real>
std::span<const Manifold<Real>> old_manifolds(const SceneState<Real>& scene, const Pair& pair) {
  if (pair.slot == Pair::no_slot) return {};
  const auto first = scene.old_piece_manifolds.begin() + pair.slot;
  return {first, std::find_if(first, scene.old_piece_manifolds.end(), [&](const Manifold<Real>& manifold) {
            return manifold.a != first->a || manifold.b != first->b;
          })};
}

template <class Real>
void renew_manifolds(const ContactModel& model, SceneState<Real>& scene, const BodyPair& found,
                     std::span<const ContactSet> sets) {
  const std::span<const Manifold<Real>> olds = old_manifolds(scene, found.pair);
  for (std::size_t i = 0; i < sets.size(); ++i) {
    Manifold<Real>& manifold = scene.piece_manifolds.emplace_back();
    if (i < olds.size() && is_continued_by(olds[i], sets[i].normal)) {
      // It keeps its couples.
      manifold = olds[i];
      manifold.count = 0;
      manifold.impulses = {};
    } else {
      begin_manifold(manifold, model, scene, found.pair.a, found.pair.b);
    }
    manifold.margin = static_cast<Real>(found.outlook.margin);
    replace_points(manifold, sets[i], *found.bodies[0], *found.bodies[1], scene.world().dt);
  }
  carry_to_nearest(olds, std::span(scene.piece_manifolds).last(sets.size()));
}

template <class Real, class Visit>
void for_each_listed_pair(SceneState<Real>& scene, const Visit& visit) {
  for (std::size_t group = 0; group < scene.broad_phase.group_count(); ++group)
    std::ranges::for_each(scene.broad_phase.pairs(group), visit);
}

}  // namespace

template <class Real>
void detect_piece_contacts(Batch<Real>& batch, SceneState<Real>& scene, PieceNarrowPhase& narrow_phase,
                           bool smooths, Workers& workers) {
  const World& world = scene.world();
  scene.broad_phase.update(scene.bodies, workers);
  narrow_phase.begin(batch.model, world, 0);
  for_each_listed_pair(scene, [&](const Pair& pair) {
    const RigidBody& a = scene.bodies[pair.a];
    const RigidBody& b = scene.bodies[pair.b];
    if (!overlap(a.bounds, b.bounds)) return;
    checkpoint();
    narrow_phase.add(pair, a, b, contact_margin(batch.model, world, scene.sag, a, b));
  });
  if (smooths)
    smooth_flush_pieces(narrow_phase.list(), world.dt, std::numeric_limits<Real>::epsilon(),
                        scene.dynamic_bodies <= most_dynamic_tiles);

  scene.piece_manifolds.swap(scene.old_piece_manifolds);
  scene.piece_manifolds.clear();
  scene.unheld_bodies.clear();
  const std::vector<BodyPair>& near = narrow_phase.list().pairs;
  auto found = near.begin();
  for_each_listed_pair(scene, [&](Pair& pair) {
    pair.slot = Pair::no_slot;
    if (found == near.end() || found->pair.a != pair.a || found->pair.b != pair.b) return;
    const std::span<const ContactSet> sets = narrow_phase.manifolds_of(*found);
    if (!sets.empty()) pair.slot = static_cast<int>(scene.piece_manifolds.size());
    if (!narrow_phase.holds_all_pieces(*found)) scene.unheld_bodies.push_back(pair.owner);
    renew_manifolds(batch.model, scene, *found++, sets);
  });
  std::ranges::sort(scene.unheld_bodies);
  scene.first_contact = batch.contacts.size();
  for (Manifold<Real>& manifold : scene.piece_manifolds) batch.contacts.push_back(&manifold);
  scene.end_contact = batch.contacts.size();
}

template void detect_piece_contacts(Batch<float>&, SceneState<float>&, PieceNarrowPhase&, bool, Workers&);
template void detect_piece_contacts(Batch<double>&, SceneState<double>&, PieceNarrowPhase&, bool, Workers&);

}  // namespace slipcheck::solver
