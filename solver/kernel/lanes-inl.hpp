// Arithmetic on vectors of lanes, and transposition between records and lanes. Like every -inl header,
// this is compiled once for each Highway target. Only exactly rounded operations within a lane are used,
// so all targets give the same bits.

#if defined(SLIPCHECK_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SLIPCHECK_LANES_INL
#undef SLIPCHECK_LANES_INL
#else
#define SLIPCHECK_LANES_INL
#endif

#include <hwy/highway.h>

#include <limits>
#include <type_traits>

#include "solver/state/manifold.hpp"

HWY_BEFORE_NAMESPACE();
namespace slipcheck::solver::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Real>
using Lanes = hn::Vec<hn::ScalableTag<Real>>;
template <class V>
using MaskOf = hn::Mask<hn::DFromV<V>>;
template <class V>
constexpr std::size_t lane_count = sizeof(V) / sizeof(hn::TFromV<V>);

template <class V>
HWY_INLINE V splat(double value) {
  return hn::Set(hn::DFromV<V>(), static_cast<hn::TFromV<V>>(value));
}
template <class V>
HWY_INLINE V zero() {
  return hn::Zero(hn::DFromV<V>());
}
template <class V>
HWY_INLINE V tiny() {
  return splat<V>(std::numeric_limits<hn::TFromV<V>>::min());
}
template <class V>
HWY_INLINE bool any_positive(V v) {
  return !hn::AllFalse(hn::DFromV<V>(), v > zero<V>());
}

// 1 / x, or zero where x is zero.
template <class V>
HWY_INLINE V inverse_or_zero(V x) {
  return IfThenElseZero(x > zero<V>(), splat<V>(1) / Max(x, tiny<V>()));
}

template <class V>
HWY_INLINE Triple<V> operator+(const Triple<V>& a, const Triple<V>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class V>
HWY_INLINE Triple<V> operator-(const Triple<V>& a, const Triple<V>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class V>
HWY_INLINE Triple<V> operator*(V s, const Triple<V>& a) {
  return {s * a.x, s * a.y, s * a.z};
}
template <class V>
HWY_INLINE V dot(const Triple<V>& a, const Triple<V>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class V>
HWY_INLINE Triple<V> cross(const Triple<V>& a, const Triple<V>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class V>
HWY_INLINE V sum_of_sizes(const Triple<V>& a) {
  return Abs(a.x) + Abs(a.y) + Abs(a.z);
}

template <class V>
using Basis = std::array<Triple<V>, 3>;

template <class V>
HWY_INLINE Triple<V> components(const Basis<V>& basis, const Triple<V>& v) {
  return {dot(basis[0], v), dot(basis[1], v), dot(basis[2], v)};
}
template <class V>
HWY_INLINE Triple<V> combination(const Basis<V>& basis, const Triple<V>& v) {
  return v.x * basis[0] + v.y * basis[1] + v.z * basis[2];
}

// The address of one record for each lane.
template <class V, class Record>
using Addresses = std::array<Record*, lane_count<V>>;

#if HWY_TARGET != HWY_SCALAR
// Block j of the vector is four floats of record 4 j.
template <class D, class Record>
HWY_INLINE hn::Vec<D> load_blocks(D d, Record* const* records, std::size_t field) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(d, reinterpret_cast<const float*>(*records) + field);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks(half, records + hn::MaxLanes(half), field),
                       load_blocks(half, records, field));
  }
}

template <class D, class Record>
HWY_INLINE void store_blocks(hn::Vec<D> v, D d, Record* const* records, std::size_t field) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    hn::StoreU(v, d, reinterpret_cast<float*>(*records) + field);
  } else {
    const hn::Half<D> half;
    store_blocks(hn::LowerHalf(half, v), half, records, field);
    store_blocks(hn::UpperHalf(half, v), half, records + hn::MaxLanes(half), field);
  }
}

template <class V>
HWY_INLINE void transpose_blocks(V v0, V v1, V v2, V v3, V* out) {
  const hn::DFromV<V> d;
  const V low_even = InterleaveLower(d, v0, v2);
  const V low_odd = InterleaveLower(d, v1, v3);
  const V high_even = InterleaveUpper(d, v0, v2);
  const V high_odd = InterleaveUpper(d, v1, v3);
  out[0] = InterleaveLower(d, low_even, low_odd);
  out[1] = InterleaveUpper(d, low_even, low_odd);
  out[2] = InterleaveLower(d, high_even, high_odd);
  out[3] = InterleaveUpper(d, high_even, high_odd);
}
#endif

// Four fields of each lane's record, whose fields are all of type Real.
template <class Real, class V, class Record>
HWY_INLINE void gather_four(const Addresses<V, Record>& records, std::size_t field, V* out) {
  const hn::DFromV<V> d;
#if HWY_TARGET != HWY_SCALAR
  if constexpr (std::is_same_v<Real, float>) {
    transpose_blocks(load_blocks(d, &records[0], field), load_blocks(d, &records[1], field),
                     load_blocks(d, &records[2], field), load_blocks(d, &records[3], field), out);
    return;
  }
#endif
  for (std::size_t i = 0; i < 4; ++i) {
    std::array<hn::TFromV<V>, lane_count<V>> values;
    for (std::size_t lane = 0; lane < lane_count<V>; ++lane) {
      values[lane] = reinterpret_cast<const Real*>(records[lane])[field + i];
    }
    out[i] = hn::LoadU(d, values.data());
  }
}

template <class Real, class V, class Record>
HWY_INLINE void scatter_four(const V* in, const Addresses<V, Record>& records, std::size_t field) {
  const hn::DFromV<V> d;
#if HWY_TARGET != HWY_SCALAR
  if constexpr (std::is_same_v<Real, float>) {
    std::array<V, 4> blocks;
    transpose_blocks(in[0], in[1], in[2], in[3], blocks.data());
    store_blocks(blocks[0], d, &records[0], field);
    store_blocks(blocks[1], d, &records[1], field);
    store_blocks(blocks[2], d, &records[2], field);
    store_blocks(blocks[3], d, &records[3], field);
    return;
  }
#endif
  for (std::size_t i = 0; i < 4; ++i) {
    std::array<hn::TFromV<V>, lane_count<V>> values;
    hn::StoreU(in[i], d, values.data());
    for (std::size_t lane = 0; lane < lane_count<V>; ++lane) {
      reinterpret_cast<Real*>(records[lane])[field + i] = static_cast<Real>(values[lane]);
    }
  }
}

// One record a lane, as one record of lanes.
template <template <class> class Record, class V, class Real>
HWY_INLINE void gather(const Addresses<V, Record<Real>>& records, Record<V>& lanes) {
  static_assert(sizeof(lanes) % (4 * sizeof(V)) == 0);
#pragma GCC unroll 8
  for (std::size_t field = 0; field < sizeof(lanes) / sizeof(V); field += 4) {
    gather_four<Real>(records, field, reinterpret_cast<V*>(&lanes) + field);
  }
}

template <template <class> class Record, class V, class Real>
HWY_INLINE void scatter(const Record<V>& lanes, const Addresses<V, Record<Real>>& records) {
#pragma GCC unroll 8
  for (std::size_t field = 0; field < sizeof(lanes) / sizeof(V); field += 4) {
    scatter_four<Real>(reinterpret_cast<const V*>(&lanes) + field, records, field);
  }
}

}  // namespace slipcheck::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
