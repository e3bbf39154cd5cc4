#pragma once

#include <vector>

#include "slipcheck/scene.hpp"

namespace slipcheck {

// Triangles in a body's frame.
struct Surface {
  std::vector<Vec3> points;
  std::vector<Triangle> triangles;
};

// Of a mesh or a heightfield. A mesh's triangles without area are left out.
Surface surface_of(const Body& body);

Surface heightfield_surface(const Body& heightfield);

// A surface has no inside.
inline double no_inradius(const Body& /*body*/) { return 0; }

}  // namespace slipcheck
