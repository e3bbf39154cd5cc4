// One equal and opposite couple about the normal, for torsional friction and the twist of a patch:
//   J = [0, -n, 0, n]      K = n . (I_a^-1 + I_b^-1) n      |impulse| <= sum_i twist_arm_i normal_i

#if defined(SLIPCHECK_TWIST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SLIPCHECK_TWIST_INL
#undef SLIPCHECK_TWIST_INL
#else
#define SLIPCHECK_TWIST_INL
#endif

#include "solver/models/frictionless-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace slipcheck::solver::HWY_NAMESPACE {

template <class V>
struct Twist {
  static HWY_INLINE void prepare(Rows<V>& rows, const Geometry<V>& geometry) {
    V longest = zero<V>();
    for (int i = 0; i < rows.count; ++i) {
      longest = Max(longest, IfThenElseZero(geometry.point[i].used, rows.point[i].twist_arm));
    }
    rows.has_twist = any_positive(longest);
    if (!rows.has_twist) return;
    Row<V>& row = rows.twist;
    row.spin_a = geometry.turn_a[2];
    row.spin_b = geometry.turn_b[2];
    row.bias = geometry.motion.angular_b.z - geometry.motion.angular_a.z;
    row.impulse = IfThenElseZero(longest > zero<V>(), geometry.twist_impulse);
    set_couple_mobility(row, rows, angular_coupling(rows, row, row));
  }

  static HWY_INLINE void warm_start(Rows<V>& rows, Visit<V>& visit) {
    if (rows.has_twist) visit.resume(rows.twist, as_couple);
  }

  static HWY_INLINE void solve(Rows<V>& rows, Visit<V>& visit) {
    if (!rows.has_twist) return;
    V limit = zero<V>();
    for (int i = 0; i < rows.count; ++i)
      limit = limit + rows.point[i].twist_arm * rows.point[i].normal.impulse;
    solve_interval(visit, rows.twist, as_couple, limit);
  }

  template <class Problem>
  static void describe(Rows<V>& rows, Problem& problem) {
    if (!rows.has_twist) return;
    Shares<V> shares{};
    for (int i = 0; i < rows.count; ++i) shares[i] = rows.point[i].twist_arm;
    problem.interval(rows.twist, as_couple, shares);
  }
};

}  // namespace slipcheck::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
