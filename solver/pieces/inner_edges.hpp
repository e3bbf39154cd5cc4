#pragma once

// Keeps a body from catching on the inner edges of a mesh or a heightfield.
//
// A triangle alone offers every normal round its edges and corners. On the surface, such a normal is real
// only if no neighbour rises along it. In place of any other, the triangle takes its own face's normal, or
// one that a neighbour really has.

#include "solver/pieces/contact.hpp"

namespace slipcheck::solver {

// Gives points to the contacts of one piece of a body with the triangles of the surface a, which have their
// best axes.
void find_points_on_surface(const PieceList& list, const BodyPair& pair, std::span<PieceContact> contacts);

}  // namespace slipcheck::solver
