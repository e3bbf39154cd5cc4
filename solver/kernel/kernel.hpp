#pragma once

// The vector kernel, seen from outside. It works on bundles: one manifold a lane, no two of which share
// a dynamic body.

#include <cstddef>
#include <span>
#include <string>

#include "slipcheck/model.hpp"
#include "solver/state/manifold.hpp"

namespace slipcheck::solver {

// Arrays by body, then arrays by lane, counted through all bundles.
template <class Real>
struct Work {
  const ContactModel* model = nullptr;
  BodyTerms<Real>* bodies = nullptr;
  Approach<Real>* approaches = nullptr;  // for soft contact only
  Change<Real>* changes = nullptr;

  Manifold<Real>* const* manifolds = nullptr;  // a spare lane has one without points
  const Real* active = nullptr;                // 1 or 0; a lane at 0 is left exactly as it is
  Real* violation = nullptr;                   // out, m/s: how far the lane was from its contact law
  Real* speed = nullptr;                       // out of `prepare`, m/s: the size of the terms of its rows
  std::byte* const* bundles = nullptr;         // by bundle: the kernel's own memory, aligned to 64 bytes
  std::size_t bundle_count = 0;

  Couple<Real>* couples = nullptr;  // null unless some scene has rolling friction
};

template <class Real>
struct Kernel {
  using Stage = void (*)(const Work<Real>& work, std::size_t first_bundle, std::size_t end_bundle);

  std::size_t lanes = 0;
  // A bundle needs the first, and the second for each point of its first lane, which has the most.
  std::size_t bundle_bytes = 0;
  std::size_t point_bytes = 0;
  std::size_t rolling_bytes = 0;  // in front of each bundle, if the work has couples
  Stage prepare = nullptr;        // manifolds to rows
  Stage warm_start = nullptr;     // applies the previous step's impulses, and zeroes those of inactive lanes
  Stage sweep = nullptr;          // like `warm_start`, on bundles of one colour
  Stage store = nullptr;          // impulses back to the manifolds
  // Overlap removal reuses the normal rows, with lengths in place of velocities.
  Stage prepare_overlap = nullptr;
  Stage sweep_overlap = nullptr;
};

// `simd` is "auto" or a Highway target. Throws InputError for one that this CPU or build lacks.
template <class Real>
Kernel<Real> find_kernel(const ContactModel& model, const std::string& simd);

}  // namespace slipcheck::solver
