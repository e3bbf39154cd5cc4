#pragma once

// The limit of sliding friction, as a shape in the plane of J_t / J_n. Several mechanisms read it.

#include "properties/findings/probe_rig.hpp"
#include "properties/findings/tangents.hpp"

namespace slipcheck::findings {

struct FrictionLimit {
  enum class Outline { other, circle, square_outside, square_inside };

  Outline outline = Outline::other;
  double turn = 0;  // rad, from 0 to π/2: from the x axis to the normal of a square's side

  // The μ whose limit passes through `friction`. A square outside touches the circle of radius μ with its
  // sides, and a square inside with its corners.
  double coefficient_of(const Vec3& friction) const;
};

// From a body that slides at nine headings.
FrictionLimit friction_limit(ProbeRig& rig);

// The tangents along which the sides of a square limit lie.
Tangents tangents_of(ProbeRig& rig, const FrictionLimit& square);

// A body that slides fast along `heading` (rad) under its weight, for a few steps.
Setup sliding(double heading, double friction);

// J_t / J_n of such a body. As a ratio it does not depend on how the engine finds J_n.
Vec3 friction_over_load(ProbeRig& rig, const Scene& scene);

}  // namespace slipcheck::findings
