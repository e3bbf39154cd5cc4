// The rows of a bundle's manifolds, and one visit to them during a sweep.

#if defined(SLIPCHECK_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SLIPCHECK_ROWS_INL
#undef SLIPCHECK_ROWS_INL
#else
#define SLIPCHECK_ROWS_INL
#endif

#include "solver/kernel/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace slipcheck::solver::HWY_NAMESPACE {

// What a row acts along: an axis of the contact frame, or none, as a couple does.
enum Along { along_t1, along_t2, along_normal, as_couple };

// One scalar constraint, along a unit vector d at the arms r_a and r_b from the bodies' centres:
//   J = [-d, -r_a x d, d, r_b x d]      on (v_a, w_a, v_b, w_b)
//   K = J M^-1 J^T = 1/m_a + 1/m_b + |spin_a|^2 + |spin_b|^2,      spin = sqrt(I)^-1 R^T J_angular
//   u = bias + J (change of velocity)
// A sweep sets impulse = P(impulse - step u), where P projects on the row's limit.
template <class V>
struct Row {
  Triple<V> spin_a, spin_b;  // the angular Jacobians, in the units of Change::spin
  V bias;                    // u without impulses, less its target
  V step;                    // 1 / K; zero for a point that the lane lacks
  V weight;                  // turns a change of impulse into m/s
  V impulse;
};

template <class V>
struct PointRows {
  Row<V> normal;
  std::array<Row<V>, 2> tangent;
  V twist_arm;  // m: the twist impulse is at most the sum of this times the normal impulse
  V clearance;  // m: the bias of the normal row in overlap removal
};

// Soft contact's addition to a point. `softness` adds that multiple of a row's impulse to its u.
template <class V>
struct SoftRows {
  V softness, tangent_softness;
  std::array<Row<V>, 4> edges;
};

template <class V>
struct Rows {
  Row<V> twist;
  V points;        // how many each lane has
  int count;       // of the lane with the most points
  bool has_twist;  // in any lane
  bool a_moves;    // likewise
  // `count` of each, kept by the owner of the rows. Only soft models have the second.
  PointRows<V>* point;
  SoftRows<V>* soft;
  Basis<V> frame;  // t1, t2, n
  std::array<V, 2> inverse_mass, inertia_scale;
  V friction;
};

// Rolling friction's addition to a manifold.
template <class V>
struct alignas(cache_line) RollingRows {
  std::array<Row<V>, 2> about;  // t1 and t2
  V friction;                   // m; zero in a lane without it
};

// Rows with room for any manifold.
template <class V>
struct OwnedRows {
  Rows<V> rows;
  std::array<PointRows<V>, max_points> point;
  std::array<SoftRows<V>, max_points> soft;
  RollingRows<V> rolling;

  HWY_INLINE Rows<V>& link() {
    rows.point = point.data();
    rows.soft = soft.data();
    return rows;
  }
};

// Holds both bodies' changes in registers while a manifold's rows are solved in turn.
template <class V>
class Visit {
 public:
  // Where no lane's a is dynamic, as on a floor, `a_moves` may be false. That only leaves out sums of zeros.
  HWY_INLINE Visit(const Rows<V>& rows, const Change<V>& a, const Change<V>& b, MaskOf<V> active,
                   bool a_moves)
      : rows_(rows),
        a_(a),
        b_(b),
        active_(active),
        a_moves_(a_moves),
        mobility_(rows.inverse_mass[0] + rows.inverse_mass[1]) {
    const Triple<V> relative = components(rows.frame, b.linear - a.linear);
    linear_ = {relative.x, relative.y, relative.z};
    pushed_ = {zero<V>(), zero<V>(), zero<V>()};
    violation_ = zero<V>();
  }

  HWY_INLINE V velocity(const Row<V>& row, Along along) const {
    const V linear = along == as_couple ? row.bias : row.bias + linear_[along];
    const V of_b = dot(row.spin_b, b_.spin);
    return linear + (a_moves_ ? dot(row.spin_a, a_.spin) + of_b : of_b);
  }

  // For a row along any direction of the contact frame.
  HWY_INLINE V velocity(const Row<V>& row, const Triple<V>& along) const {
    return velocity(row, as_couple) + dot(along, Triple<V>{linear_[0], linear_[1], linear_[2]});
  }

  // Makes `impulse` the row's total. `change` is the difference, passed apart because it is often known
  // to more digits than subtracting would give.
  template <class Direction>
  HWY_INLINE void update(Row<V>& row, const Direction& along, V impulse, V change) {
    change = IfThenElseZero(active_, change);
    row.impulse = IfThenElse(active_, impulse, row.impulse);
    violation_ = Max(violation_, Abs(change) * row.weight);
    push(row, along, change);
  }

  template <class Direction>
  HWY_INLINE void update(Row<V>& row, const Direction& along, V impulse) {
    update(row, along, impulse, impulse - row.impulse);
  }

  // Applies the impulse that the row starts with. An inactive lane starts with none.
  template <class Direction>
  HWY_INLINE void resume(Row<V>& row, const Direction& along) {
    row.impulse = IfThenElseZero(And(active_, row.step > zero<V>()), row.impulse);
    push(row, along, row.impulse);
  }

  // Applies an impulse to the bodies without recording it in the row.
  HWY_INLINE void push(const Row<V>& row, Along along, V impulse) {
    if (along != as_couple) push_linear(along, impulse);
    if (a_moves_) a_.spin = a_.spin + (impulse * rows_.inertia_scale[0]) * row.spin_a;
    b_.spin = b_.spin + (impulse * rows_.inertia_scale[1]) * row.spin_b;
  }

  HWY_INLINE void push(const Row<V>& row, const Triple<V>& along, V impulse) {
    push_linear(along_t1, along.x * impulse);
    push_linear(along_t2, along.y * impulse);
    push_linear(along_normal, along.z * impulse);
    push(row, as_couple, impulse);
  }

  // Hands the linear impulse, equal and opposite, to the two bodies.
  HWY_INLINE void finish(Change<V>& a, Change<V>& b) const {
    const Triple<V> impulse = combination(rows_.frame, Triple<V>{pushed_[0], pushed_[1], pushed_[2]});
    a = {a_.linear - rows_.inverse_mass[0] * impulse, zero<V>(), a_.spin, zero<V>()};
    b = {b_.linear + rows_.inverse_mass[1] * impulse, zero<V>(), b_.spin, zero<V>()};
  }

  // The largest correction of the visit, in m/s.
  HWY_INLINE V violation() const { return violation_; }

 private:
  HWY_INLINE void push_linear(Along along, V impulse) {
    linear_[along] = linear_[along] + mobility_ * impulse;
    pushed_[along] = pushed_[along] + impulse;
  }

  const Rows<V>& rows_;
  Change<V> a_, b_;
  MaskOf<V> active_;
  bool a_moves_;
  V mobility_;
  std::array<V, 3> linear_;  // the change of the centres' relative velocity, in the contact frame
  std::array<V, 3> pushed_;  // the linear impulse of this visit
  V violation_;
};

// The three kinds of limit. Each proposes the impulse that would stop the row, projects, and applies.

// 0 <= impulse, 0 <= u, impulse u = 0. For a normal row C is the gap, and u = dC/dt - target.
template <class V, class Direction>
HWY_INLINE void solve_unilateral(Visit<V>& visit, Row<V>& row, const Direction& along, V u) {
  const V change = Neg(Min(row.step * u, row.impulse));
  visit.update(row, along, row.impulse + change, change);
}

// |impulse| <= limit, with u = 0 inside and impulse = -limit sign(u) where u is not zero.
template <class V>
HWY_INLINE void solve_interval(Visit<V>& visit, Row<V>& row, Along along, V limit) {
  const V change = Neg(row.step * visit.velocity(row, along));
  const V proposed = row.impulse + change;
  const V impulse = Max(Neg(limit), Min(proposed, limit));
  visit.update(row, along, impulse, IfThenElse(Abs(proposed) < limit, change, impulse - row.impulse));
}

// |impulse| <= radius for the pair, with u = 0 inside and impulse = -radius u / |u| where u is not zero.
// Both rows must have the same step, or the fixed point would not be opposite to u.
template <class V>
HWY_INLINE void solve_disc(Visit<V>& visit, std::array<Row<V>, 2>& rows, V radius, Along first = along_t1,
                           Along second = along_t2) {
  const V change_1 = Neg(rows[0].step * visit.velocity(rows[0], first));
  const V change_2 = Neg(rows[1].step * visit.velocity(rows[1], second));
  const V proposed_1 = rows[0].impulse + change_1;
  const V proposed_2 = rows[1].impulse + change_2;
  const V size = Sqrt(proposed_1 * proposed_1 + proposed_2 * proposed_2);
  const MaskOf<V> sticks = size < radius;
  const V scale = IfThenElse(sticks, splat<V>(1), radius / Max(size, tiny<V>()));
  const V impulse_1 = scale * proposed_1;
  const V impulse_2 = scale * proposed_2;
  visit.update(rows[0], first, impulse_1, IfThenElse(sticks, change_1, impulse_1 - rows[0].impulse));
  visit.update(rows[1], second, impulse_2, IfThenElse(sticks, change_2, impulse_2 - rows[1].impulse));
}

}  // namespace slipcheck::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
