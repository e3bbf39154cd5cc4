#pragma once

// The integrals over a solid that give its centre of mass and its inertia.

#include <array>

#include "scene/shapes/polyhedron.hpp"

namespace slipcheck {

// About the origin of the body frame.
struct VolumeMoments {
  double volume = 0;           // m³
  Vec3 first;                  // ∫ x dV
  std::array<Vec3, 3> second;  // ∫ x xᵀ dV, by rows

  Vec3 centroid() const { return first / volume; }
  // The moments of inertia about the three axes, for `mass` spread evenly.
  Vec3 inertia(double mass) const;
};

VolumeMoments moments_of(const Polyhedron& polyhedron);

// Of any solid body. Where the parts of a compound overlap, each counts.
VolumeMoments moments_of(const Body& body);

}  // namespace slipcheck
