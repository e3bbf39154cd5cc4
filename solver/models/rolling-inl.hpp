// Rolling friction: one equal and opposite couple across the normal, in rows about t1 and t2:
//   J = [0, -t, 0, t]      |(impulse_1, impulse_2)| <= rolling_friction sum_i normal_i

#if defined(SLIPCHECK_ROLLING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SLIPCHECK_ROLLING_INL
#undef SLIPCHECK_ROLLING_INL
#else
#define SLIPCHECK_ROLLING_INL
#endif

#include "solver/models/frictionless-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace slipcheck::solver::HWY_NAMESPACE {

template <class V>
struct Rolling {
  static HWY_INLINE void prepare(RollingRows<V>& rolling, const Rows<V>& rows, const Geometry<V>& geometry) {
    std::array<Row<V>, 2>& about = rolling.about;
    const Triple<V> spin = geometry.motion.angular_b - geometry.motion.angular_a;
    for (int axis = 0; axis < 2; ++axis) {
      about[axis].spin_a = geometry.turn_a[axis];
      about[axis].spin_b = geometry.turn_b[axis];
      about[axis].bias = axis == 0 ? spin.x : spin.y;
      about[axis].weight = angular_coupling(rows, about[axis], about[axis]);
    }
    const V turning = IfThenElseZero(rolling.friction > zero<V>(), larger_mobility(rows, about));
    for (Row<V>& row : about) set_couple_mobility(row, rows, turning);
  }

  static HWY_INLINE V limit(const RollingRows<V>& rolling, const Rows<V>& rows) {
    V load = zero<V>();
    for (int i = 0; i < rows.count; ++i) load = load + rows.point[i].normal.impulse;
    return rolling.friction * load;
  }

  static HWY_INLINE void solve(RollingRows<V>& rolling, const Rows<V>& rows, Visit<V>& visit) {
    solve_disc(visit, rolling.about, limit(rolling, rows), as_couple, as_couple);
  }

  template <class Problem>
  static void describe(RollingRows<V>& rolling, const Rows<V>& rows, Problem& problem) {
    Shares<V> shares{};
    for (int i = 0; i < rows.count; ++i) shares[i] = rolling.friction;
    problem.disc(rolling.about, shares, as_couple, as_couple);
  }
};

}  // namespace slipcheck::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
