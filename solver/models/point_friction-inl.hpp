// Rigid contact with friction at each point, in rows along t1 and t2:
//   Coulomb's cone, a disc   |(friction_1, friction_2)| <= mu normal
//   the pyramid, a square    |friction_1| <= mu normal,  |friction_2| <= mu normal

#if defined(SLIPCHECK_POINT_FRICTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SLIPCHECK_POINT_FRICTION_INL
#undef SLIPCHECK_POINT_FRICTION_INL
#else
#define SLIPCHECK_POINT_FRICTION_INL
#endif

#include "solver/models/rolling-inl.hpp"
#include "solver/models/twist-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace slipcheck::solver::HWY_NAMESPACE {

template <class V>
struct DiscLimit {
  static HWY_INLINE void prepare(std::array<Row<V>, 2>& tangent, const Rows<V>& rows,
                                 const Geometry<V>& geometry, const PointGeometry<V>& point) {
    make_disc_rows(tangent, rows, geometry, point);
  }

  static HWY_INLINE void solve(Visit<V>& visit, std::array<Row<V>, 2>& tangent, V limit) {
    solve_disc(visit, tangent, limit);
  }

  template <class Problem>
  static void describe(Problem& problem, std::array<Row<V>, 2>& tangent, const Shares<V>& shares) {
    problem.disc(tangent, shares);
  }
};

template <class V>
struct SquareLimit {
  static HWY_INLINE void prepare(std::array<Row<V>, 2>& tangent, const Rows<V>& rows,
                                 const Geometry<V>& geometry, const PointGeometry<V>& point) {
    make_tangent_rows(tangent, rows, geometry, point);
  }

  static HWY_INLINE void solve(Visit<V>& visit, std::array<Row<V>, 2>& tangent, V limit) {
    solve_interval(visit, tangent[0], along_t1, limit);
    solve_interval(visit, tangent[1], along_t2, limit);
  }

  template <class Problem>
  static void describe(Problem& problem, std::array<Row<V>, 2>& tangent, const Shares<V>& shares) {
    problem.interval(tangent[0], along_t1, shares);
    problem.interval(tangent[1], along_t2, shares);
  }
};

template <class V, class Limit>
struct PointFriction : Frictionless<V> {
  using RollingModel = Rolling<V>;

  static void prepare(Rows<V>& rows, const Geometry<V>& geometry) {
    for (int i = 0; i < rows.count; ++i) {
      Limit::prepare(rows.point[i].tangent, rows, geometry, geometry.point[i]);
      rows.point[i].twist_arm = geometry.spinning_friction;
    }
    Twist<V>::prepare(rows, geometry);
  }

  static HWY_INLINE void warm_start(Rows<V>& rows, Visit<V>& visit) {
    Frictionless<V>::warm_start(rows, visit);
    for (int i = 0; i < rows.count; ++i) {
      visit.resume(rows.point[i].tangent[0], along_t1);
      visit.resume(rows.point[i].tangent[1], along_t2);
    }
    Twist<V>::warm_start(rows, visit);
  }

  static HWY_INLINE void solve_friction(Rows<V>& rows, Visit<V>& visit, int i) {
    Limit::solve(visit, rows.point[i].tangent, rows.friction * rows.point[i].normal.impulse);
  }

  static HWY_INLINE void solve_shared(Rows<V>& rows, Visit<V>& visit) { Twist<V>::solve(rows, visit); }

  template <class Problem>
  static void describe(Rows<V>& rows, Problem& problem) {
    Frictionless<V>::describe(rows, problem);
    for (int i = 0; i < rows.count; ++i) {
      Shares<V> shares{};
      shares[i] = rows.friction;
      Limit::describe(problem, rows.point[i].tangent, shares);
    }
    Twist<V>::describe(rows, problem);
  }

  static HWY_INLINE Triple<V> impulse_at(const Rows<V>& rows, int i) {
    const PointRows<V>& point = rows.point[i];
    return {point.tangent[0].impulse, point.tangent[1].impulse, point.normal.impulse};
  }
};

template <class V>
using Cone = PointFriction<V, DiscLimit<V>>;
template <class V>
using Pyramid = PointFriction<V, SquareLimit<V>>;

}  // namespace slipcheck::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
