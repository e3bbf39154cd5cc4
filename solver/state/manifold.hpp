#pragma once

// What the kernel reads and writes. A record with a parameter T holds numbers here and one number a
// lane inside the kernel, which transposes four fields at a time; hence the padding.

#include <array>
#include <cstdint>

#include "solver/collision/collide.hpp"
#include "solver/state/prefetch.hpp"

namespace slipcheck::solver {

template <class T>
struct Triple {
  T x, y, z;
};

template <class Real>
Triple<Real> narrow(const Vec3& v) {
  return {static_cast<Real>(v.x), static_cast<Real>(v.y), static_cast<Real>(v.z)};
}
template <class Real>
Vec3 widen(const Triple<Real>& v) {
  return {v.x, v.y, v.z};
}

// A body after gravity and loads.
template <class T>
struct BodyTerms {
  Triple<T> linear, angular;
  T inverse_mass;
  std::array<Triple<T>, 3> spin_scale;  // the rows of sqrt(I)^-1 R^T
};

// A body's velocity before gravity and loads.
template <class T>
struct Approach {
  Triple<T> linear, angular;
  std::array<T, 2> padding;
};

// What the impulses so far have added to a body's velocity. Summing that apart from the velocity keeps
// rounding in proportion to the impulses. `spin` is sqrt(I) times the change in the body frame: in those
// units a row's Jacobian is also its response.
template <class T>
struct Change {
  Triple<T> linear;
  T padding;
  Triple<T> spin;
  T more_padding;
};

template <class T>
struct PairTerms {
  Triple<T> normal;  // from a to b
  Triple<T> offset;  // from a's centre to b's
  T friction;
  T spinning_friction;
  std::array<T, 2> inverse_mass_scale, inverse_inertia_scale;
  // Where friction acts on a and on b: 0 at b's surface, 1 at a's.
  std::array<T, 2> lever;
  T dt;
  T slop;  // m: overlap that is left alone
  // m/s: the least normal velocity that each point may have after the step.
  std::array<T, max_points> target;
};

template <class T>
struct PointTerms {
  Triple<T> arm;  // from b's centre to its surface
  T gap;
};

// On b, in the world frame.
template <class T>
struct PointImpulse {
  Triple<T> friction;
  T normal;
};

// What a manifold has only with rolling friction or spin=momentum-cap.
template <class Real>
struct Couple {
  Triple<Real> rolling_impulse;  // on b, in the world frame
  Real rolling_friction;
  Real capped_twist;  // what the cap gave b about the normal
};

// In float this fills four cache lines, and most passes over the contacts need only one or two of them.
template <class Real>
struct alignas(cache_line) Manifold {
  int a, b;  // into the bodies of the whole batch
  int count;
  std::array<bool, 2> moves;  // whether a and b are dynamic
  bool overlaps;              // by more than the slop
  bool warm_start;            // whether the impulses are a fair guess for the next step
  // When the points were found: the sum of the bodies' odometers, and the largest gap that was kept.
  double odometers;
  Real margin;
  Real twist_impulse;
  int couple;  // into the batch's couples; 0 for none
  Real restitution;
  std::array<std::int16_t, max_points> features;
  PairTerms<Real> pair;
  std::array<PointTerms<Real>, max_points> points;
  std::array<PointImpulse<Real>, max_points> impulses;
};
static_assert(sizeof(Manifold<float>) == 4 * cache_line);

// The sum of its normal impulses.
template <class Real>
double load_of(const Manifold<Real>& manifold) {
  double load = 0;
  for (int i = 0; i < manifold.count; ++i) load += manifold.impulses[i].normal;
  return load;
}

template <class Real>
double least_gap(const Manifold<Real>& manifold) {
  double least = HUGE_VAL;
  for (int i = 0; i < manifold.count; ++i) least = std::min<double>(least, manifold.points[i].gap);
  return least;
}

}  // namespace slipcheck::solver
