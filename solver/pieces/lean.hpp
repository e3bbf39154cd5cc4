#pragma once

// Which way the load on a flat contact leans. A disc or a face with many corners is held by a few points, and
// one of them must lie that way, or the body would tip too soon.

#include "solver/state/body.hpp"

namespace slipcheck::solver {

struct Leaning {
  const RigidBody* a = nullptr;
  const RigidBody* b = nullptr;
  double time = 0;  // s into the step
  Vec3 fall;        // m/s: what gravity gives in a step

  // The unit vector across `normal`, which leads from a to b, from a contact's `centre` towards where the
  // pressure would have to be to stop the bodies' relative motion. It is zero if the load leans no way.
  Vec3 at(const Vec3& centre, const Vec3& normal) const;
};

}  // namespace slipcheck::solver
