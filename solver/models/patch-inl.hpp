// Rigid contact with one friction disc and one twist row for the whole manifold, at the mean of its
// points. The disc's rows are kept in those of the first point. With d_i a point's distance from the mean,
//   |friction| <= mu sum_i normal_i      |twist| <= sum_i (mu d_i + spinning_friction) normal_i

#if defined(SLIPCHECK_PATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SLIPCHECK_PATCH_INL
#undef SLIPCHECK_PATCH_INL
#else
#define SLIPCHECK_PATCH_INL
#endif

#include "solver/models/rolling-inl.hpp"
#include "solver/models/twist-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace slipcheck::solver::HWY_NAMESPACE {

template <class V>
struct Patch : Frictionless<V> {
  using RollingModel = Rolling<V>;

  static void prepare(Rows<V>& rows, const Geometry<V>& geometry) {
    const PointGeometry<V> centre = centre_of(rows, geometry);
    make_disc_rows(rows.point[0].tangent, rows, geometry, centre);
    for (int i = 0; i < rows.count; ++i) {
      const Triple<V> offset = geometry.point[i].arms.b - centre.arms.b;
      const V distance = Sqrt(offset.x * offset.x + offset.y * offset.y);
      rows.point[i].twist_arm = rows.friction * distance + geometry.spinning_friction;
    }
    Twist<V>::prepare(rows, geometry);
  }

  static HWY_INLINE void warm_start(Rows<V>& rows, Visit<V>& visit) {
    Frictionless<V>::warm_start(rows, visit);
    visit.resume(rows.point[0].tangent[0], along_t1);
    visit.resume(rows.point[0].tangent[1], along_t2);
    Twist<V>::warm_start(rows, visit);
  }

  static HWY_INLINE void solve_shared(Rows<V>& rows, Visit<V>& visit) {
    V load = zero<V>();
    for (int i = 0; i < rows.count; ++i) load = load + rows.point[i].normal.impulse;
    solve_disc(visit, rows.point[0].tangent, rows.friction * load);
    Twist<V>::solve(rows, visit);
  }

  template <class Problem>
  static void describe(Rows<V>& rows, Problem& problem) {
    Frictionless<V>::describe(rows, problem);
    Shares<V> shares{};
    for (int i = 0; i < rows.count; ++i) shares[i] = rows.friction;
    problem.disc(rows.point[0].tangent, shares);
    Twist<V>::describe(rows, problem);
  }

  // Equal parts of the friction at every point add up to the same force and moment.
  static HWY_INLINE Triple<V> impulse_at(const Rows<V>& rows, int i) {
    const V part = inverse_or_zero(rows.points);
    const std::array<Row<V>, 2>& tangent = rows.point[0].tangent;
    return {part * tangent[0].impulse, part * tangent[1].impulse, rows.point[i].normal.impulse};
  }

 private:
  static HWY_INLINE PointGeometry<V> centre_of(const Rows<V>& rows, const Geometry<V>& geometry) {
    PointGeometry<V> centre = geometry.point[0];
    for (int i = 1; i < rows.count; ++i) {
      const PointGeometry<V>& point = geometry.point[i];
      const V counts = IfThenElseZero(point.used, splat<V>(1));
      centre.arms = {centre.arms.a + counts * point.arms.a, centre.arms.b + counts * point.arms.b};
      centre.impulse = centre.impulse + point.impulse;
    }
    const V part = inverse_or_zero(rows.points);
    centre.arms = {part * centre.arms.a, part * centre.arms.b};
    return centre;
  }
};

}  // namespace slipcheck::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
