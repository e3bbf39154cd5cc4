// The kernel's stages, for any model and either precision.

#if defined(SLIPCHECK_STAGES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SLIPCHECK_STAGES_INL
#undef SLIPCHECK_STAGES_INL
#else
#define SLIPCHECK_STAGES_INL
#endif

#include "solver/kernel/transfer-inl.hpp"
#include "solver/models/frictionless-inl.hpp"
#include "solver/state/prefetch.hpp"

HWY_BEFORE_NAMESPACE();
namespace slipcheck::solver::HWY_NAMESPACE {

// Followed in memory by the rows of its points.
template <class Real>
struct alignas(64) Bundle {
  using V = Lanes<Real>;

  // Stands in for a body that is not dynamic, which lanes and threads would otherwise share.
  std::array<Change<Real>, lane_count<V>> immovable;
  Rows<V> rows;
  Addresses<V, Change<Real>> a, b;
};

template <class Real>
HWY_INLINE Bundle<Real>& bundle_at(const Work<Real>& work, std::size_t i) {
  return *reinterpret_cast<Bundle<Real>*>(work.bundles[i]);
}

template <class Real>
HWY_INLINE Bundle<Real>& bundle_ahead(const Work<Real>& work, std::size_t i) {
  constexpr std::size_t look_ahead = 2;
  return bundle_at(work, std::min(i + look_ahead, work.bundle_count - 1));
}

template <class Real>
HWY_INLINE Lanes<Real> active(const Work<Real>& work, std::size_t i) {
  return hn::LoadU(hn::ScalableTag<Real>(), work.active + i * lane_count<Lanes<Real>>);
}

// What a visit reads apart from the points, which follow it in memory.
template <class Real>
HWY_INLINE void prefetch_head(const Bundle<Real>& bundle) {
  prefetch_bytes<sizeof(bundle) - sizeof(bundle.immovable) - offsetof(Rows<Lanes<Real>>, count)>(
      &bundle.rows.count);
}

// The bundle may have fewer points, so this goes by address alone.
template <class Real>
HWY_INLINE const PointRows<Lanes<Real>>& point_of(const Bundle<Real>& bundle, int i) {
  return reinterpret_cast<const PointRows<Lanes<Real>>*>(&bundle + 1)[i];
}

// Points bundle i at its rows and at its bodies' changes. Like the next two, it is compiled once for all
// models.
template <class Real>
HWY_NOINLINE void link_bundle(const Work<Real>& work, std::size_t i, std::size_t end) {
  using V = Lanes<Real>;
  constexpr std::size_t lanes = lane_count<V>;
  Bundle<Real>& bundle = bundle_at(work, i);
  prefetch_head(bundle_ahead(work, i));
  for (std::size_t lane = 0; lane < lanes && i + 1 < end; ++lane)
    prefetch(*work.manifolds[(i + 1) * lanes + lane]);
  bundle.rows.point = reinterpret_cast<PointRows<V>*>(&bundle + 1);
  bundle.rows.soft = reinterpret_cast<SoftRows<V>*>(bundle.rows.point + work.manifolds[i * lanes]->count);
  bool a_moves = false;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const Manifold<Real>& manifold = *work.manifolds[i * lanes + lane];
    if (!(manifold.moves[0] && manifold.moves[1])) bundle.immovable[lane] = {};
    bundle.a[lane] = manifold.moves[0] ? work.changes + manifold.a : &bundle.immovable[lane];
    bundle.b[lane] = manifold.moves[1] ? work.changes + manifold.b : &bundle.immovable[lane];
    a_moves |= manifold.moves[0];
  }
  bundle.rows.a_moves = a_moves;
}

template <class V, class Real>
HWY_NOINLINE void gather_changes(const Addresses<V, Change<Real>>& bodies, Change<V>& changes) {
  gather(bodies, changes);
}

template <class V, class Real>
HWY_NOINLINE void scatter_changes(const Change<V>& changes, const Addresses<V, Change<Real>>& bodies) {
  scatter(changes, bodies);
}

// Transposing the changes is much of a visit's code. It is compiled again for each model only in paired
// sweeps, where most of the time goes and a call would cost some 5 % of a step.
template <bool inlined, class Real>
HWY_INLINE Visit<Lanes<Real>> begin_visit(const Work<Real>& work, std::size_t i, bool a_moves) {
  using V = Lanes<Real>;
  const Bundle<Real>& bundle = bundle_at(work, i);
  Change<V> a{};
  Change<V> b;
  if constexpr (inlined) {
    if (a_moves) gather(bundle.a, a);
    gather(bundle.b, b);
  } else {
    if (a_moves) gather_changes(bundle.a, a);
    gather_changes(bundle.b, b);
  }
  return {bundle.rows, a, b, active(work, i) > zero<V>(), a_moves};
}

template <bool inlined, class Real>
HWY_INLINE void end_visit(const Work<Real>& work, std::size_t i, const Visit<Lanes<Real>>& visit,
                          bool a_moves) {
  using V = Lanes<Real>;
  const Bundle<Real>& bundle = bundle_at(work, i);
  Change<V> a;
  Change<V> b;
  visit.finish(a, b);
  if constexpr (inlined) {
    if (a_moves) scatter(a, bundle.a);
    scatter(b, bundle.b);
  } else {
    if (a_moves) scatter_changes(a, bundle.a);
    scatter_changes(b, bundle.b);
  }
  hn::StoreU(visit.violation(), hn::DFromV<V>(), work.violation + i * lane_count<V>);
}

// Rolling friction's rows get a visit of their own after the others of their colour. So they are compiled
// once for all models, and work without them only tests a pointer. A lane without them is left as it is.
template <class Real, class RollingModel>
class RollingStages {
 public:
  using V = Lanes<Real>;

  static HWY_NOINLINE void prepare(const Work<Real>& work, std::size_t i, const Geometry<V>& geometry) {
    const Rows<V>& rows = bundle_at(work, i).rows;
    load_couples(work, work.manifolds + i * lane_count<V>, rows, rolling_at(work, i));
    RollingModel::prepare(rolling_at(work, i), rows, geometry);
  }

  static HWY_NOINLINE void warm_start(const Work<Real>& work, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      if (!any_positive(rolling_at(work, i).friction)) continue;
      Visit<V> visit = begin_visit<false>(work, i, true);
      for (Row<V>& row : rolling_at(work, i).about) visit.resume(row, as_couple);
      end_visit<false>(work, i, visit, true);
    }
  }

  static HWY_NOINLINE void sweep(const Work<Real>& work, std::size_t first, std::size_t end) {
    const hn::DFromV<V> tag;
    for (std::size_t i = first; i < end; ++i) {
      if (!any_positive(active(work, i) * rolling_at(work, i).friction)) continue;
      Real* violation = work.violation + i * lane_count<V>;
      const V of_other_rows = hn::LoadU(tag, violation);
      Visit<V> visit = begin_visit<false>(work, i, true);
      RollingModel::solve(rolling_at(work, i), bundle_at(work, i).rows, visit);
      end_visit<false>(work, i, visit, true);
      hn::StoreU(Max(of_other_rows, visit.violation()), tag, violation);
    }
  }

  static HWY_NOINLINE void store(const Work<Real>& work, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i)
      store_couples(work, work.manifolds + i * lane_count<V>, bundle_at(work, i).rows, rolling_at(work, i));
  }

 private:
  static HWY_INLINE RollingRows<V>& rolling_at(const Work<Real>& work, std::size_t i) {
    return reinterpret_cast<RollingRows<V>*>(work.bundles[i])[-1];
  }
};

template <class Real, class Model>
class Stages {
 public:
  static Kernel<Real> make() {
    using Overlap = Stages<Real, Frictionless<V>>;
    return {lanes,
            sizeof(Bundle<Real>),
            sizeof(PointRows<V>) + (Model::is_soft ? sizeof(SoftRows<V>) : 0),
            resists_rolling<Model> ? sizeof(RollingRows<V>) : 0,
            prepare,
            warm_start,
            sweep,
            store,
            Overlap::prepare_overlap,
            Overlap::sweep};
  }

  static void prepare(const Work<Real>& work, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      Bundle<Real>& bundle = bundle_at(work, i);
      link_bundle(work, i, end);
      Geometry<V> geometry;
      prepare_rows<Model>(work, work.manifolds + i * lanes, bundle.rows, geometry);
      if constexpr (resists_rolling<Model>) {
        if (work.couples != nullptr) OfRolling::prepare(work, i, geometry);
      }
      prefetch(point_of(bundle_ahead(work, i), 0));
      const RelativeMotion<V>& motion = geometry.motion;
      const Arms<V>& arms = geometry.point[0].arms;
      const V speed = sum_of_sizes(motion.linear) + sum_of_sizes(motion.angular_a) * sum_of_sizes(arms.a) +
                      sum_of_sizes(motion.angular_b) * sum_of_sizes(arms.b);
      hn::StoreU(speed, Tag(), work.speed + i * lanes);
      hn::StoreU(demand(bundle.rows), Tag(), work.violation + i * lanes);
    }
  }

  static void warm_start(const Work<Real>& work, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      prefetch_head(bundle_ahead(work, i));
      Visit<V> visit = begin_visit<false>(work, i, true);
      prefetch(point_of(bundle_ahead(work, i), 0));
      Model::warm_start(bundle_at(work, i).rows, visit);
      end_visit<false>(work, i, visit, true);
    }
    if constexpr (resists_rolling<Model>) {
      if (work.couples != nullptr) OfRolling::warm_start(work, first, end);
    }
  }

  static void sweep(const Work<Real>& work, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      if (!any_positive(active(work, i))) continue;
      if (!can_pair(work, i, end)) {
        sweep_together<true, 0>(work, i);
      } else if (bundle_at(work, i).rows.a_moves || bundle_at(work, i + 1).rows.a_moves) {
        sweep_together<true, 0, 1>(work, i++);
      } else {
        sweep_together<false, 0, 1>(work, i++);
      }
    }
    if constexpr (resists_rolling<Model>) {
      if (work.couples != nullptr) OfRolling::sweep(work, first, end);
    }
  }

  static void store(const Work<Real>& work, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      for (std::size_t lane = 0; lane < lanes && i + 1 < end; ++lane) {
        prefetch(work.manifolds[(i + 1) * lanes + lane]->count);
        prefetch(work.manifolds[(i + 1) * lanes + lane]->impulses);
      }
      store_impulses<Model>(bundle_at(work, i).rows, work.manifolds + i * lanes);
    }
    if constexpr (resists_rolling<Model>) {
      if (work.couples != nullptr) OfRolling::store(work, first, end);
    }
  }

  static void prepare_overlap(const Work<Real>& work, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      if (!any_positive(active(work, i))) continue;
      Rows<V>& rows = bundle_at(work, i).rows;
      target_clearance(rows);
      hn::StoreU(demand(rows), Tag(), work.violation + i * lanes);
    }
  }

 private:
  using V = Lanes<Real>;
  using Tag = hn::DFromV<V>;
  using OfRolling = RollingStages<Real, typename Model::RollingModel>;
  static constexpr std::size_t lanes = lane_count<V>;

  // How far the lanes are from their contact law without impulses.
  static HWY_INLINE V demand(const Rows<V>& rows) {
    V most = zero<V>();
    for (int i = 0; i < rows.count; ++i) {
      most = Max(most, IfThenElseZero(rows.point[i].normal.weight > zero<V>(), Model::demand(rows, i)));
    }
    return most;
  }

  static HWY_INLINE bool can_pair(const Work<Real>& work, std::size_t i, std::size_t end) {
    return i + 1 < end && any_positive(active(work, i + 1)) &&
           bundle_at(work, i).rows.count == bundle_at(work, i + 1).rows.count;
  }

  // Each row waits for the one before it, so the CPU has time for a second bundle's rows in between. It can
  // wait for only so many cache lines at once, so those of later bundles are asked for a few at a time.
  template <bool a_moves, std::size_t... k>
  static HWY_NOINLINE void sweep_together(const Work<Real>& work, std::size_t first) {
    constexpr bool has_tangents = !std::is_same_v<Model, Frictionless<V>>;
    constexpr bool inlined = sizeof...(k) == 2;
    const std::array rows{&bundle_at(work, first + k).rows...};
    const std::array later{&bundle_ahead(work, first + k)...};
    std::array<Visit<V>, sizeof...(k)> visits{
        (prefetch_head(*later[k]), begin_visit<inlined>(work, first + k, a_moves))...};
    const int count = rows[0]->count;
    for (int i = 0; i < count; ++i)
      ((prefetch(point_of(*later[k], i).normal), Model::solve_normal(*rows[k], visits[k], i)), ...);
    for (int i = 0; has_tangents && i < count; ++i) {
      (prefetch(point_of(*later[k], i).tangent[0]), ...);
      (Model::solve_friction(*rows[k], visits[k], i), ...);
      (prefetch(point_of(*later[k], i).tangent[1]), ...);
    }
    (Model::solve_shared(*rows[k], visits[k]), ...);
    (end_visit<inlined>(work, first + k, visits[k], a_moves), ...);
  }
};

}  // namespace slipcheck::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
