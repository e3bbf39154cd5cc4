#include "properties/measure/tiled_floor.hpp"

#include <algorithm>

#include "properties/measure/body_on_floor.hpp"
#include "properties/measure/geometry.hpp"
#include "properties/measure/piece_gap.hpp"

namespace slipcheck {
namespace {

bool are_like_tiles(const Scene& scene, const TiledFloor& floor) {
  const Body& first = scene.bodies[floor.tiles[0]];
  return std::ranges::all_of(floor.tiles, [&](int index) {
    const Body& tile = scene.bodies[index];
    const Quat turn = inverse(first.start.orientation) * tile.start.orientation;
    return tile.shape == Shape::box && tile.motion == Motion::fixed &&
           is_negligible(norm(rotation_vector(turn)), 1) &&
           restitution_between(scene, floor.body, index) == 0 &&
           friction_between(scene, floor.body, index) == friction_between(scene, floor.body, floor.tiles[0]);
  });
}

// Tiles that do not overlap fill the rectangle if their areas add up to its area.
bool fill_whole_floor(const Scene& scene, const TiledFloor& floor) {
  const Vec3& extents = floor.whole.half_extents;
  double uncovered = extents.x * extents.y;
  for (const int index : floor.tiles) {
    const Body& tile = scene.bodies[index];
    uncovered -= tile.half_extents.x * tile.half_extents.y;
    for (const int other : floor.tiles) {
      const double gap = gap_between(tile, tile.start, scene.bodies[other], scene.bodies[other].start);
      if (other != index && !is_negligible(std::min(gap, 0.0), norm(extents))) return false;
    }
  }
  return is_negligible(uncovered, extents.x * extents.y);
}

}  // namespace

std::optional<TiledFloor> read_tiled_floor(const Scene& scene) {
  TiledFloor floor;
  for (int index = 0; index < std::ssize(scene.bodies); ++index) {
    if (is_dynamic(scene.bodies[index])) {
      floor.body = index;
    } else {
      floor.tiles.push_back(index);
    }
  }
  if (floor.tiles.size() < 2 || floor.tiles.size() + 1 != scene.bodies.size() || !scene.pairs.empty() ||
      !are_like_tiles(scene, floor))
    return std::nullopt;

  floor.whole = scene.bodies[floor.tiles[0]];
  const Quat axes = floor.whole.start.orientation;
  const auto corner = [&](int index, double side) {
    const Body& tile = scene.bodies[index];
    return rotate(inverse(axes), tile.start.position) + side * tile.half_extents;
  };
  Vec3 low = corner(floor.tiles[0], -1);
  Vec3 high = corner(floor.tiles[0], 1);
  for (const int index : floor.tiles) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], corner(index, -1)[axis]);
      high[axis] = std::max(high[axis], corner(index, 1)[axis]);
    }
  }
  floor.whole.half_extents = (high - low) / 2;
  floor.whole.start.position = rotate(axes, (high + low) / 2);
  floor.normal = rotate(axes, unit_z);
  if (!fill_whole_floor(scene, floor)) return std::nullopt;

  const int lowest = std::ranges::min(floor.tiles, {}, [&](int index) { return corner(index, 1).z; });
  const double drop = high.z - corner(lowest, 1).z;
  if (is_negligible(drop, norm(high - low))) return floor;
  if (floor.tiles.size() > 2) return std::nullopt;
  floor.drop = drop;
  floor.downstairs =
      direction(tangential(scene.bodies[lowest].start.position - floor.whole.start.position, floor.normal));
  return floor;
}

Scene with_whole_floor(const Scene& scene, const TiledFloor& floor) {
  Scene whole{.world = scene.world, .bodies = {floor.whole, scene.bodies[floor.body]}};
  if (floor.body == 0) std::ranges::reverse(whole.bodies);
  return whole;
}

double gap_along_floor(const Body& tile, const Body& body, const BodyState& state) {
  // So tall that only its sides can be nearest.
  Body column{.shape = Shape::box, .half_extents = tile.half_extents};
  column.half_extents.z =
      2 * (norm(state.position - tile.start.position) + outer_radius(tile) + outer_radius(body));
  if (!is_basic(body.shape)) {
    const Vec3 up = rotate(tile.start.orientation, unit_z);
    Piece sole = pieces_of(body, {}).at(0);
    if (lies_on_side(body, up)) sole.disc = {};
    if (body.shape != Shape::cylinder)
      sole = {.corners = foot_of(body, up).value_or(Foot{.corners = {Vec3{}}}).corners};
    return piece_gap(pieces_of(column, tile.start).at(0), placed(std::move(sole), state));
  }
  const Body core{.shape = body.shape, .half_length = body.half_length, .half_extents = body.half_extents};
  return gap_between(column, tile.start, core, state);
}

bool is_inside_rim(const Body& floor, const Vec3& centre, double margin) {
  const std::optional<FlatTop> top = flat_top(floor);
  return top && top->covers(rotate(inverse(floor.start.orientation), centre - floor.start.position), margin);
}

}  // namespace slipcheck
