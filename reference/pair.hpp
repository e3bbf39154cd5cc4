#pragma once

// Two bodies in contact, with the values that apply between them, and the rows that act on them.

#include <array>
#include <span>

#include "reference/collision/contact.hpp"
#include "reference/solid.hpp"
#include "reference/solve/rows.hpp"
#include "slipcheck/model.hpp"

namespace slipcheck::reference {

struct Pair {
  Manifold manifold;
  std::array<const Solid*, 2> solids{};
  std::array<int, 2> in_island{-1, -1};  // -1 unless dynamic
  double friction = 0;
  double restitution = 0;
  std::array<double, 2> inverse_mass_scale{1, 1};
  std::array<double, 2> inverse_inertia_scale{1, 1};

  Real inverse_mass(int side) const { return inverse_mass_scale[side] * solids[side]->inverse_mass; }
};

Pair make_pair(const Scene& scene, std::span<const Solid> solids, Manifold manifold);

// Where an impulse acts on A and on B.
using Application = std::array<Vector, 2>;
Application application(const Pair& pair, const Contact& contact, LeverArm lever_arm);

// A row for an impulse on B along `direction`, and its opposite on A. Its target is zero.
Row impulse_row(const Pair& pair, const Application& at, const Vector& direction);
// The same for an angular impulse.
Row couple_row(const Pair& pair, const Vector& axis);
// The row along the contact's normal, which is the same for every lever arm.
Row normal_row(const Pair& pair, const Contact& contact);

// The row's velocity before this step's gravity and loads.
Real approach_velocity(const Pair& pair, const Row& row);

// Makes the row ask for the velocity `target` instead of zero.
void set_target(Row& row, const Real& target);

}  // namespace slipcheck::reference
