#pragma once

// The rule of collision/seams.hpp for pieces, whether they belong to several bodies or to one.
//
// A piece that lies on a plane can reach the tiles that are flush with that plane only through it. So its
// contacts with them get the plane's normal. This also hides the back of a surface's wall from a body that
// slides on its top.
// The flush parts of one compound are one face, so for them it holds across a gap too.

#include "solver/pieces/contact.hpp"

namespace slipcheck::solver {

// The bodies move for `dt`, and `epsilon` is that of the precision of their poses. If `all_tiles` is false, a
// dynamic body is a tile only for being a compound.
void smooth_flush_pieces(PieceList& list, double dt, double epsilon, bool all_tiles);

}  // namespace slipcheck::solver
