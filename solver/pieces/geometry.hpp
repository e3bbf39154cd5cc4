#pragma once

// A body as a set of convex pieces. A hull, a compound and a surface keep theirs here, in the body's frame.
// Any other body is one piece, which its collider describes.

#include <memory>

#include "scene/shapes/surface.hpp"
#include "solver/collision/bounds_tree.hpp"
#include "solver/pieces/piece.hpp"
#include "solver/state/body.hpp"

namespace slipcheck::solver {

struct Geometry {
  struct Solid {
    Collider collider;
    Polytope hull;  // for that shape alone
  };

  std::vector<Solid> solids;
  Surface surface;  // in place of solids
  BoundsTree tree;  // of either

  std::array<Vec3, 3> corners_of(int triangle) const {
    const auto& [i, j, k] = surface.triangles[triangle];
    return {surface.points[i], surface.points[j], surface.points[k]};
  }
};

// Null for a body that needs none.
std::shared_ptr<const Geometry> geometry_of(const Body& body);

// The body's piece `index`, with the body at `pose`.
Piece piece_of(const RigidBody& body, const Collider& pose, int index);

// The box along the axes of `frame`, measured from its position, that holds all within `margin` of the piece.
Bounds bounds_in(const Collider& frame, const Piece& piece, double margin);

// Calls `visit(index)` for each piece of the body that may come within `margin` of the other piece.
template <class Visit>
void for_each_piece_near(const RigidBody& body, const Collider& pose, const Piece& other, double margin,
                         const Visit& visit) {
  if (body.geometry == nullptr) return visit(0);
  body.geometry->tree.for_each_overlap(bounds_in(pose, other, margin), visit);
}

// Calls `visit(index, piece)` for each piece of a solid body.
template <class Visit>
void for_each_piece(const RigidBody& body, const Collider& pose, const Visit& visit) {
  const auto count = body.geometry != nullptr ? std::ssize(body.geometry->solids) : 1;
  for (int index = 0; index < count; ++index) visit(index, piece_of(body, pose, index));
}

}  // namespace slipcheck::solver
