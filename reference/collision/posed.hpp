#pragma once

// A piece where its body is, at 50 digits.

#include "reference/collision/directions.hpp"
#include "reference/collision/piece.hpp"
#include "reference/solid.hpp"

namespace slipcheck::reference {

struct Posed {
  const Solid& solid;
  const Piece& piece;

  Posed(const Solid& body, int index) : solid(body), piece(body.geometry->pieces[index]) {}

  Vector corner(int index) const {
    return solid.position + to_world(solid.axes, exact(piece.corners[index]));
  }

  // From one corner to another, in the body frame.
  Vector span(int from, int to) const { return exact(piece.corners[to]) - exact(piece.corners[from]); }

  // The unit direction of an edge.
  Vector along(int edge) const {
    const Wiring::Edge& ends = piece.wiring->edges[edge];
    return to_world(solid.axes, unit_along(span(ends.from, ends.to)));
  }

  Vector normal(int face) const {
    if (piece.plane) return solid.axes[2];
    if (piece.rim > 0) return face == 0 ? -along(0) : along(0);
    const std::vector<int>& loop = piece.wiring->faces[face];
    Vector area;
    for (std::size_t i = 2; i < loop.size(); ++i)
      area = area + cross(span(loop[0], loop[i - 1]), span(loop[0], loop[i]));
    return to_world(solid.axes, unit_along(area));
  }

  Rim<Vector> rim(int cap) const { return {corner(cap), normal(cap), piece.rim}; }

  // A direction of the world in the body frame, in double.
  Vec3 local(const Vec3& world) const {
    return {dot(rounded(solid.axes[0]), world), dot(rounded(solid.axes[1]), world),
            dot(rounded(solid.axes[2]), world)};
  }
};

}  // namespace slipcheck::reference
