// A bundle's manifolds in their contact frames, from which the models make their rows.

#if defined(SLIPCHECK_GEOMETRY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SLIPCHECK_GEOMETRY_INL
#undef SLIPCHECK_GEOMETRY_INL
#else
#define SLIPCHECK_GEOMETRY_INL
#endif

#include "solver/kernel/kernel.hpp"
#include "solver/kernel/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace slipcheck::solver::HWY_NAMESPACE {

// Two tangents that complete `n` to a right-handed basis, for every n (Duff et al. 2017).
template <class V>
HWY_INLINE Basis<V> contact_frame(const Triple<V>& n) {
  const V one = splat<V>(1);
  const V sign = IfThenElse(n.z < zero<V>(), Neg(one), one);
  const V a = Neg(one) / (sign + n.z);
  const V b = n.x * n.y * a;
  return {{{one + sign * n.x * n.x * a, sign * b, Neg(sign * n.x)}, {b, sign + n.y * n.y * a, Neg(n.y)}, n}};
}

// From each body's centre to where an impulse acts on it.
template <class V>
struct Arms {
  Triple<V> a, b;
};

template <class V>
struct RelativeMotion {
  Triple<V> linear, angular_a, angular_b;

  HWY_INLINE Triple<V> at(const Arms<V>& arms) const {
    return linear + (cross(angular_b, arms.b) - cross(angular_a, arms.a));
  }
};

template <class V>
struct PointGeometry {
  MaskOf<V> used;
  Arms<V> arms;
  V gap;
  V target;
  Triple<V> impulse;  // of the previous step
};

// All vectors are in the contact frame.
template <class V>
struct Geometry {
  const ContactModel* model;
  V dt, spinning_friction, twist_impulse;
  Basis<V> turn_a, turn_b;  // what a unit couple about each axis adds to Change::spin; a's is negated
  RelativeMotion<V> motion;
  RelativeMotion<V> approach;  // before gravity and loads; for soft contact only
  std::array<PointGeometry<V>, max_points> point;
};

// The entry of W = J M^-1 J^T between two rows, without its linear part.
template <class V>
HWY_INLINE V angular_coupling(const Rows<V>& rows, const Row<V>& p, const Row<V>& q) {
  return rows.inertia_scale[0] * dot(p.spin_a, q.spin_a) + rows.inertia_scale[1] * dot(p.spin_b, q.spin_b);
}

// K = J M^-1 J^T: the velocity that a unit impulse gives a row along an axis.
template <class V>
HWY_INLINE V mobility(const Rows<V>& rows, const Row<V>& row) {
  return rows.inverse_mass[0] + rows.inverse_mass[1] + angular_coupling(rows, row, row);
}

template <class V>
HWY_INLINE void set_mobility(Row<V>& row, MaskOf<V> used, V value) {
  row.weight = IfThenElseZero(used, value);
  row.step = inverse_or_zero(row.weight);
}

// For a couple's row, whose weight gives the speed along the normal that would hold the same energy.
template <class V>
HWY_INLINE void set_couple_mobility(Row<V>& row, const Rows<V>& rows, V turning) {
  row.step = inverse_or_zero(turning);
  row.weight = Sqrt(turning) * Sqrt(rows.point[0].normal.weight);
}

// The angular Jacobian r x d, in the units of Change::spin. That of the normal row does not read r_n.
template <class V>
HWY_INLINE Triple<V> moment(const Basis<V>& turn, const Triple<V>& arm, Along along) {
  if (along == along_t1) return arm.z * turn[1] - arm.y * turn[2];
  if (along == along_t2) return arm.x * turn[2] - arm.z * turn[0];
  return arm.y * turn[0] - arm.x * turn[1];
}

template <class V>
HWY_INLINE void make_row(Row<V>& row, const Rows<V>& rows, const Geometry<V>& geometry,
                         const PointGeometry<V>& point, Along along) {
  const Triple<V> u = geometry.motion.at(point.arms);
  row.spin_a = moment(geometry.turn_a, point.arms.a, along);
  row.spin_b = moment(geometry.turn_b, point.arms.b, along);
  row.bias = along == along_t1 ? u.x : along == along_t2 ? u.y : u.z - point.target;
  row.impulse = along == along_t1 ? point.impulse.x : along == along_t2 ? point.impulse.y : point.impulse.z;
  set_mobility(row, point.used, mobility(rows, row));
}

template <class V>
HWY_INLINE void make_tangent_rows(std::array<Row<V>, 2>& tangent, const Rows<V>& rows,
                                  const Geometry<V>& geometry, const PointGeometry<V>& point) {
  make_row(tangent[0], rows, geometry, point, along_t1);
  make_row(tangent[1], rows, geometry, point, along_t2);
}

// The larger eigenvalue of two rows' block of W, whose diagonal is in their weights:
//   K = (W_11 + W_22) / 2 + sqrt(((W_11 - W_22) / 2)^2 + W_12^2).
template <class V>
HWY_INLINE V larger_mobility(const Rows<V>& rows, const std::array<Row<V>, 2>& two) {
  const V mean = splat<V>(0.5) * (two[0].weight + two[1].weight);
  const V per_mean = inverse_or_zero(mean);  // keeps the squares below in range at any mass
  const V spread = (two[0].weight - mean) * per_mean;
  const V coupling = angular_coupling(rows, two[0], two[1]) * per_mean;
  return mean + mean * Sqrt(spread * spread + coupling * coupling);
}

// Tangent rows with one step for both.
template <class V>
HWY_INLINE void make_disc_rows(std::array<Row<V>, 2>& tangent, const Rows<V>& rows,
                               const Geometry<V>& geometry, const PointGeometry<V>& point) {
  make_tangent_rows(tangent, rows, geometry, point);
  set_mobility(tangent[0], point.used, larger_mobility(rows, tangent));
  tangent[1].weight = tangent[0].weight;
  tangent[1].step = tangent[0].step;
}

}  // namespace slipcheck::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
