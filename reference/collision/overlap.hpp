#pragma once

// The points of contact of two pieces: the corners of the overlap of their patches, seen along the normal.

#include "reference/collision/contact.hpp"
#include "reference/collision/parting.hpp"

namespace slipcheck::reference {

// Along the normal of `parting`, whatever their gaps.
Manifold touch_pieces(const Posed& a, const Posed& b, const Parting& parting);

// The points of B that lie over one given face of A, whether or not it is the nearest.
Manifold touch_piece_face(const Posed& a, int face, const Posed& b);

// `contact` of a round B, moved round B to the plane of that face, as if the face had no border.
Contact carried_to_face(const Posed& a, int face, const Posed& b, const Contact& contact);

}  // namespace slipcheck::reference
