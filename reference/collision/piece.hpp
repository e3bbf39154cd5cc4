#pragma once

// A body as a set of convex pieces, in its own frame: itself, a compound's parts or a surface's triangles.

#include <array>
#include <memory>
#include <vector>

#include "reference/collision/tree.hpp"
#include "slipcheck/scene.hpp"

namespace slipcheck::reference {

// How corners are joined. All boxes share one, and so do all triangles.
struct Wiring {
  struct Edge {
    int from = 0, to = 0;
    std::array<int, 2> faces{-1, -1};  // on its left and right, as seen from outside
  };

  std::vector<std::vector<int>> faces;  // their corners, anticlockwise as seen from outside
  std::vector<Edge> edges;
  std::vector<std::vector<int>> edges_at;  // each corner
};

// The points within `radius` of a core, which is the hull of the corners. So a sphere has one corner, a
// capsule two, and a triangle has two faces. A cylinder's two corners and faces are the centres and planes of
// its caps. A plane has one of each.
struct Piece {
  const Wiring* wiring = nullptr;
  std::vector<Vec3> corners;
  std::vector<Vec3> normals;  // of the faces, outward
  double radius = 0;
  double rim = 0;  // a cylinder's radius
  bool plane = false;

  Vec3 centre;       // a point of the core
  double bound = 0;  // m: the piece lies within this of `centre`
  double arm = 0;    // m: the core lies within this of the body's centre
  double warp = 0;   // m: the most by which the corners of a face miss one plane

  bool is_round() const { return radius > 0 || rim > 0; }
  // The corner, and the point of the core, that are furthest along a unit direction.
  int top_corner(const Vec3& unit) const;
  Vec3 top_point(const Vec3& unit) const;
  // The face whose normal is nearest to it. There must be one.
  int face_towards(const Vec3& unit) const;
};

struct Geometry {
  std::vector<Piece> pieces;
  BoundingTree tree;  // of the pieces, if there are several
  bool surface = false;
  std::vector<std::unique_ptr<const Wiring>> wirings;  // of its hulls
};

// Throws InputError for a value that is no shape, and for a flat hull.
std::shared_ptr<const Geometry> geometry_of(const Body& body);

}  // namespace slipcheck::reference
