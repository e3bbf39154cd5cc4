#pragma once

// A bounded body as a set of convex pieces: itself, a compound's parts, or a surface's triangles.

#include <vector>

#include "slipcheck/scene.hpp"

namespace slipcheck {

// The convex hull of `corners`, swept by a disc, which makes its core, and then by a ball. A capsule is two
// corners and a ball, and a cylinder is two corners and a disc.
struct Piece {
  std::vector<Vec3> corners;
  double radius = 0;  // m: of the ball
  Vec3 disc{};        // the disc's axis times its radius
};

// With the body at `state`. A plane has none.
std::vector<Piece> pieces_of(const Body& body, const BodyState& state);

Piece placed(Piece piece, const BodyState& state);

// From the centre of the piece's disc to the point of its rim that is furthest along `way`. If the disc is at
// right angles to that, it is some point of the rim.
Vec3 rim_towards(const Piece& piece, const Vec3& way);

// The point of the piece's core that is furthest along `way`.
Vec3 core_support(const Piece& piece, const Vec3& way);

// A unit vector at right angles to `axis`.
Vec3 any_across(const Vec3& axis);

}  // namespace slipcheck
