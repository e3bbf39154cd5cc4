#pragma once

// One dynamic body over fixed boxes that fill a rectangle. The boxes share one orientation, whose z axis is
// up. Their tops are flush, or there are two and one is lower.

#include "slipcheck/engine.hpp"

namespace slipcheck {

struct TiledFloor {
  int body = 0;
  std::vector<int> tiles;
  Body whole;       // one box in place of the tiles, level with the highest
  Vec3 normal;      // up
  double drop = 0;  // m: from the higher top to the lower
  Vec3 downstairs;  // the unit vector across the seam towards the lower tile, if there is a drop
};

// Nothing for any other scene, or if the tiles differ in friction, or any has restitution.
std::optional<TiledFloor> read_tiled_floor(const Scene& scene);

// The scene with the whole floor for the tiles. The body stays first if it was, and is second otherwise.
Scene with_whole_floor(const Scene& scene, const TiledFloor& floor);

// How far the body is from being over the tile, along the floor; negative once it is. A ball counts as its
// centre, a capsule or lying cylinder as its axis, and a hull or compound as its foot, since those are what
// lies over the points of contact.
double gap_along_floor(const Body& tile, const Body& body, const BodyState& state);

// Whether the body's centre is over a floor's flat top, and at least `margin` from its rim.
bool is_inside_rim(const Body& floor, const Vec3& centre, double margin);

}  // namespace slipcheck
