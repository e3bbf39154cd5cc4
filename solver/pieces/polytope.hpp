#pragma once

// A convex polytope in its own frame, and how its corners, edges and faces adjoin. A point, a segment and a
// triangle count too.

#include <vector>

#include "scene/shapes/polyhedron.hpp"

namespace slipcheck::solver {

struct Polytope {
  // An edge is the outermost part for the directions between those of its two faces. That is an arc on the
  // unit sphere, and always less than a half turn: a longer one is listed in quarters.
  struct Arc {
    int from, to;     // corners
    int first, last;  // directions
  };

  std::vector<Vec3> corners;
  std::vector<std::vector<int>> faces;  // corners, anticlockwise as seen from outside
  std::vector<Vec3> directions;         // the faces' normals, then the other ends of arcs
  std::vector<Arc> arcs;
  std::vector<std::vector<int>> neighbours;  // by corner
};

Polytope polytope_of(const Polyhedron& hull);

// These reach from -1 to 1. The segment lies along z.
const Polytope& unit_point();
const Polytope& unit_segment();
const Polytope& unit_cube();

// Without corners or directions. Its directions are its front, its back, and then, for each corner, the one
// that leads out of the next edge in the triangle's plane.
const Polytope& triangle_layout();

}  // namespace slipcheck::solver
