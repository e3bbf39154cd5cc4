// Rigid contact without friction, and the base of every other model.
//
// A model is a type with these static functions:
//   prepare         completes the rows; the normal rows are already there
//   warm_start      applies the impulses that the rows start with
//   solve_normal    a sweep calls this for each point,
//   solve_friction  then this for each point, so that limits hold against the final normal impulses,
//   solve_shared    then this, for rows that belong to the whole manifold
//   describe        lists the same rows and limits for the direct method
//   demand          is positive if a point needs an impulse when no other has one
//   impulse_at      gives a point's impulse in the contact frame
// Its type `RollingModel` makes and solves the rows of rolling friction, or is void if it has none.

#if defined(SLIPCHECK_FRICTIONLESS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SLIPCHECK_FRICTIONLESS_INL
#undef SLIPCHECK_FRICTIONLESS_INL
#else
#define SLIPCHECK_FRICTIONLESS_INL
#endif

#include "solver/kernel/geometry-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace slipcheck::solver::HWY_NAMESPACE {

// How much of each point's normal impulse a limit is made of.
template <class V>
using Shares = std::array<V, max_points>;

template <class V>
struct Frictionless {
  static constexpr bool is_soft = false;
  using RollingModel = void;

  static void prepare(Rows<V>& /*rows*/, const Geometry<V>& /*geometry*/) {}

  static HWY_INLINE void warm_start(Rows<V>& rows, Visit<V>& visit) {
    for (int i = 0; i < rows.count; ++i) visit.resume(rows.point[i].normal, along_normal);
  }

  static HWY_INLINE void solve_normal(Rows<V>& rows, Visit<V>& visit, int i) {
    Row<V>& row = rows.point[i].normal;
    solve_unilateral(visit, row, along_normal, visit.velocity(row, along_normal));
  }
  static HWY_INLINE void solve_friction(Rows<V>& /*rows*/, Visit<V>& /*visit*/, int /*i*/) {}
  static HWY_INLINE void solve_shared(Rows<V>& /*rows*/, Visit<V>& /*visit*/) {}

  template <class Problem>
  static void describe(Rows<V>& rows, Problem& problem) {
    for (int i = 0; i < rows.count; ++i) problem.unilateral(rows.point[i].normal, along_normal, zero<V>());
  }

  static HWY_INLINE V demand(const Rows<V>& rows, int i) { return Neg(rows.point[i].normal.bias); }

  static HWY_INLINE Triple<V> impulse_at(const Rows<V>& rows, int i) {
    return {zero<V>(), zero<V>(), rows.point[i].normal.impulse};
  }
};

template <class Model>
constexpr bool resists_rolling = !std::is_void_v<typename Model::RollingModel>;

}  // namespace slipcheck::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
