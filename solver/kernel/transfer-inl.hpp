// From manifolds to rows, and from the rows' impulses back to the manifolds. The manifolds hold numbers
// of type Real, which the lanes V may exceed in precision.

#if defined(SLIPCHECK_TRANSFER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SLIPCHECK_TRANSFER_INL
#undef SLIPCHECK_TRANSFER_INL
#else
#define SLIPCHECK_TRANSFER_INL
#endif

#include "solver/kernel/geometry-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace slipcheck::solver::HWY_NAMESPACE {

template <class V, class Real>
HWY_INLINE V load_lanes(const std::array<Real, lane_count<V>>& values) {
  return hn::LoadU(hn::DFromV<V>(), values.data());
}

// Gathers the record of both bodies of each lane from an array by body.
template <class V, template <class> class Record, class Real>
HWY_INLINE void gather_bodies(Manifold<Real>* const* manifolds, Record<Real>* by_body, Record<V>& a,
                              Record<V>& b) {
  Addresses<V, Record<Real>> of_a;
  Addresses<V, Record<Real>> of_b;
  for (std::size_t lane = 0; lane < lane_count<V>; ++lane) {
    of_a[lane] = by_body + manifolds[lane]->a;
    of_b[lane] = by_body + manifolds[lane]->b;
  }
  gather(of_a, a);
  gather(of_b, b);
}

template <class V, class Body>
HWY_INLINE RelativeMotion<V> relative_motion(const Basis<V>& frame, const Body& a, const Body& b) {
  return {components(frame, b.linear - a.linear), components(frame, a.angular), components(frame, b.angular)};
}

template <class V, class Real>
HWY_INLINE void load_points(Manifold<Real>* const* manifolds, const PairTerms<V>& pair, Rows<V>& rows,
                            Geometry<V>& geometry) {
  constexpr double removed_share = 0.2;  // of the overlap beyond the slop, in each step
  const Triple<V> offset = components(rows.frame, pair.offset);
  for (int i = 0; i < rows.count; ++i) {
    Addresses<V, PointTerms<Real>> points;
    Addresses<V, PointImpulse<Real>> impulses;
    for (std::size_t lane = 0; lane < lane_count<V>; ++lane) {
      points[lane] = &manifolds[lane]->points[i];
      impulses[lane] = &manifolds[lane]->impulses[i];
    }
    PointTerms<V> terms;
    PointImpulse<V> previous;
    gather(points, terms);
    gather(impulses, previous);

    PointGeometry<V>& point = geometry.point[i];
    const Triple<V> arm = components(rows.frame, terms.arm);
    point.used = splat<V>(i) < rows.points;
    point.arms = {{arm.x + offset.x, arm.y + offset.y, arm.z + offset.z - pair.lever[0] * terms.gap},
                  {arm.x, arm.y, arm.z - pair.lever[1] * terms.gap}};
    point.gap = terms.gap;
    point.target = pair.target[i];
    point.impulse = {IfThenElseZero(point.used, dot(rows.frame[0], previous.friction)),
                     IfThenElseZero(point.used, dot(rows.frame[1], previous.friction)),
                     IfThenElseZero(point.used, previous.normal)};
    rows.point[i].clearance =
        Max(terms.gap, zero<V>()) + Min(splat<V>(removed_share) * (terms.gap + pair.slop), zero<V>());
    make_row(rows.point[i].normal, rows, geometry, point, along_normal);
  }
}

// Fills in the geometry and all that the models have in common: the frame, masses and normal rows.
template <class V, class Real>
HWY_NOINLINE void load_manifolds(const Work<Real>& work, Manifold<Real>* const* manifolds, Rows<V>& rows,
                                 Geometry<V>& geometry) {
  Addresses<V, PairTerms<Real>> pairs;
  std::array<hn::TFromV<V>, lane_count<V>> counts;
  std::array<hn::TFromV<V>, lane_count<V>> twists;
  int most = 1;
  for (std::size_t lane = 0; lane < lane_count<V>; ++lane) {
    pairs[lane] = &manifolds[lane]->pair;
    counts[lane] = static_cast<hn::TFromV<V>>(manifolds[lane]->count);
    twists[lane] = manifolds[lane]->twist_impulse;
    most = std::max(most, manifolds[lane]->count);
  }
  PairTerms<V> pair;
  BodyTerms<V> a;
  BodyTerms<V> b;
  gather(pairs, pair);
  gather_bodies(manifolds, work.bodies, a, b);

  rows.count = most;
  rows.has_twist = false;
  rows.frame = contact_frame(pair.normal);
  rows.inverse_mass = {a.inverse_mass * pair.inverse_mass_scale[0],
                       b.inverse_mass * pair.inverse_mass_scale[1]};
  rows.inertia_scale = pair.inverse_inertia_scale;
  rows.friction = pair.friction;
  rows.points = load_lanes<V>(counts);

  geometry.model = work.model;
  geometry.dt = pair.dt;
  geometry.spinning_friction = pair.spinning_friction;
  geometry.twist_impulse = load_lanes<V>(twists);
  geometry.motion = relative_motion(rows.frame, a, b);
  for (int axis = 0; axis < 3; ++axis) {
    geometry.turn_a[axis] = splat<V>(-1) * components(a.spin_scale, rows.frame[axis]);
    geometry.turn_b[axis] = components(b.spin_scale, rows.frame[axis]);
  }
  load_points(manifolds, pair, rows, geometry);
}

template <class Model, class V, class Real>
HWY_INLINE void prepare_rows(const Work<Real>& work, Manifold<Real>* const* manifolds, Rows<V>& rows,
                             Geometry<V>& geometry) {
  load_manifolds(work, manifolds, rows, geometry);
  if constexpr (Model::is_soft) {
    Approach<V> a;
    Approach<V> b;
    gather_bodies(manifolds, work.approaches, a, b);
    geometry.approach = relative_motion(rows.frame, a, b);
  }
  Model::prepare(rows, geometry);
}

// Turns the normal rows into those of overlap removal, in which u is a length:
//   u = J (displacement) + max(gap, 0) + min(0.2 (gap + slop), 0)
template <class V>
HWY_INLINE void target_clearance(Rows<V>& rows) {
  for (int i = 0; i < rows.count; ++i) {
    rows.point[i].normal.bias = rows.point[i].clearance;
    rows.point[i].normal.impulse = zero<V>();
  }
}

template <class Model, class V, class Real>
HWY_INLINE void store_impulses(const Rows<V>& rows, Manifold<Real>* const* manifolds) {
  PointImpulse<Real> discarded;
  for (int i = 0; i < rows.count; ++i) {
    Addresses<V, PointImpulse<Real>> impulses;
    for (std::size_t lane = 0; lane < lane_count<V>; ++lane) {
      impulses[lane] = i < manifolds[lane]->count ? &manifolds[lane]->impulses[i] : &discarded;
    }
    const Triple<V> impulse = Model::impulse_at(rows, i);
    scatter(PointImpulse<V>{impulse.x * rows.frame[0] + impulse.y * rows.frame[1], impulse.z}, impulses);
  }
  std::array<hn::TFromV<V>, lane_count<V>> twists;
  hn::StoreU(rows.has_twist ? rows.twist.impulse : zero<V>(), hn::DFromV<V>(), twists.data());
  for (std::size_t lane = 0; lane < lane_count<V>; ++lane) {
    if (manifolds[lane]->count > 0) manifolds[lane]->twist_impulse = static_cast<Real>(twists[lane]);
  }
}

// Fills in each lane's coefficient, and the impulses that its rows start with.
template <class V, class Real>
HWY_INLINE void load_couples(const Work<Real>& work, Manifold<Real>* const* manifolds, const Rows<V>& rows,
                             RollingRows<V>& rolling) {
  std::array<std::array<hn::TFromV<V>, lane_count<V>>, 4> fields;
  for (std::size_t lane = 0; lane < lane_count<V>; ++lane) {
    const Couple<Real>& couple = work.couples[manifolds[lane]->couple];
    fields[0][lane] = couple.rolling_impulse.x;
    fields[1][lane] = couple.rolling_impulse.y;
    fields[2][lane] = couple.rolling_impulse.z;
    fields[3][lane] = couple.rolling_friction;
  }
  const Triple<V> previous{load_lanes<V>(fields[0]), load_lanes<V>(fields[1]), load_lanes<V>(fields[2])};
  for (int axis = 0; axis < 2; ++axis) rolling.about[axis].impulse = dot(rows.frame[axis], previous);
  rolling.friction = load_lanes<V>(fields[3]);
}

template <class V, class Real>
HWY_INLINE void store_couples(const Work<Real>& work, Manifold<Real>* const* manifolds, const Rows<V>& rows,
                              const RollingRows<V>& rolling) {
  const Triple<V> impulse =
      rolling.about[0].impulse * rows.frame[0] + rolling.about[1].impulse * rows.frame[1];
  Triple<std::array<hn::TFromV<V>, lane_count<V>>> lanes;
  hn::StoreU(impulse.x, hn::DFromV<V>(), lanes.x.data());
  hn::StoreU(impulse.y, hn::DFromV<V>(), lanes.y.data());
  hn::StoreU(impulse.z, hn::DFromV<V>(), lanes.z.data());
  for (std::size_t lane = 0; lane < lane_count<V>; ++lane) {
    if (manifolds[lane]->couple == 0) continue;
    work.couples[manifolds[lane]->couple].rolling_impulse =
        narrow<Real>({lanes.x[lane], lanes.y[lane], lanes.z[lane]});
  }
}

}  // namespace slipcheck::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
