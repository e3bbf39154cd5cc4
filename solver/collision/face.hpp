#pragma once

#include "solver/collision/collider.hpp"

namespace slipcheck::solver {

// One face of a box, in the world's axes and measured from the box's centre.
struct Face {
  int id = 0;  // 0 to 5
  Vec3 centre;
  Vec3 u, v;  // half edges

  // In order round the face.
  std::array<Vec3, 4> corners() const {
    return {centre + u + v, centre - u + v, centre - u - v, centre + u - v};
  }
};

// The face whose outward normal is most opposed to `normal`.
[[gnu::always_inline]] inline Face incident_face(const Collider& box, const Vec3& normal) {
  const Vec3 local = to_local(box.axes, normal);
  const int axis = dominant_axis(local);
  const double along = component(local, axis);
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  return {2 * axis + (along < 0 ? 1 : 0), -sign_of(along) * component(box.core, axis) * box.axes[axis],
          component(box.core, u) * box.axes[u], component(box.core, v) * box.axes[v]};
}

}  // namespace slipcheck::solver
