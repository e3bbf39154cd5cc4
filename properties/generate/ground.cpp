#include "properties/generate/ground.hpp"

#include <algorithm>
#include <cmath>

#include <numbers>
#include <utility>
#include "properties/generate/parts.hpp"
#include "properties/generate/solids.hpp"
#include "properties/measure/mechanics.hpp"
#include "scene/shapes/compound.hpp"

namespace slipcheck {
namespace {

// From −half to half, with `count` cuts within `near` of the middle. A cut through the middle itself is
// frequent.
std::vector<double> draw_cuts(Draw& draw, double half, double near, int count) {
  const double reach = std::min(near, half / 4);
  const double aside = draw.around_zero(reach);
  std::vector<double> cuts{-half, draw.chance(0.75) ? aside : 0};
  if (count > 1) cuts.push_back(cuts.back() + reach * draw.uniform(2, 0.5));
  cuts.push_back(half);
  return cuts;
}

// Each cell is cut along either diagonal.
void lay_grid(Draw& draw, Body& mesh, std::span<const double> xs, std::span<const double> ys) {
  const auto columns = static_cast<int>(xs.size());
  for (const double y : ys) {
    for (const double x : xs) {
      const auto here = static_cast<int>(mesh.points.size());
      mesh.points.push_back({x, y, 0});
      if (x == xs.back() || y == ys.back()) continue;
      std::array cell{here, here + 1, here + columns + 1, here + columns};
      if (draw.chance(0.5)) std::rotate(cell.begin(), cell.begin() + 1, cell.end());
      mesh.triangles.push_back({cell[0], cell[1], cell[2]});
      mesh.triangles.push_back({cell[0], cell[2], cell[3]});
    }
  }
}

void lay_field(Body& field, const Vec3& half, int columns, int rows) {
  field.heights.assign(rows + 1, std::vector<double>(columns + 1));
  field.cell = {2 * half.x / columns, 2 * half.y / rows};
}

}  // namespace

Body draw_bumps(Draw& draw, Shape shape, double size) {
  const double cell = size * draw.scale(2, 10, 5);
  const double rise = cell * draw.scale(0.01, 0.5, 0.2);
  const std::vector<std::uint32_t> tape = draw_side_tape(draw);
  Draw side(tape);
  Body ground{.name = "ground", .shape = shape, .motion = Motion::fixed};
  if (shape == Shape::heightfield) {
    lay_field(ground, {3 * cell, 2.5 * cell, 0}, 4, 5);
  } else {
    const std::array lines{-8 * cell, -cell, 0.0, cell, 8 * cell};
    lay_grid(side, ground, lines, lines);
  }
  // Equal heights are frequent, which gives level ridges and coplanar neighbours.
  const auto draw_height = [&] {
    const double any = side.uniform(0, rise);
    return side.one_of({0.0, rise, any, any});
  };
  for (Vec3& point : ground.points) point.z = draw_height();
  for (std::vector<double>& row : ground.heights) std::ranges::generate(row, draw_height);
  const Vec3 aside = cell * Vec3{draw.around_zero(1), draw.around_zero(1), 0};
  if (draw.chance(0.7)) ground.start.position = aside;
  return ground;
}

Body recast_box(Draw& draw, Body box, Shape shape, double near) {
  const Vec3 half = std::exchange(box.half_extents, {});
  const std::vector<std::uint32_t> tape = draw_side_tape(draw);
  Draw side(tape);
  const int cuts = shape == Shape::mesh ? 2 : 1;
  const std::vector<double> xs = draw_cuts(side, half.x, near, cuts);
  const std::vector<double> ys = draw_cuts(side, half.y, near, cuts);
  box.shape = shape;
  switch (shape) {
    case Shape::cylinder:
      box.radius = std::numbers::sqrt2 * std::max(half.x, half.y);
      box.half_length = half.z;
      break;
    case Shape::hull: {
      const double taper = side.uniform(1, 0.5);
      for (const double x : {-half.x, half.x}) {
        for (const double y : {-half.y, half.y})
          box.points.insert(box.points.end(), {{x, y, half.z}, {taper * x, taper * y, -half.z}});
      }
      break;
    }
    case Shape::compound:
      for (Body& tile : tiles_between(xs, ys, 2 * half.z)) {
        tile.start.position.z = 0;
        box.parts.push_back(part_of(tile));
      }
      break;
    case Shape::mesh:
      lay_grid(side, box, xs, ys);
      break;
    case Shape::heightfield: {
      const int columns = 1 + side.index(4);
      lay_field(box, half, columns, 1 + side.index(4));
      break;
    }
    case Shape::box:
    case Shape::capsule:
    case Shape::plane:
    case Shape::sphere:
      unknown_shape(shape);
  }
  if (is_surface(shape)) box.start.position.z += half.z;
  if (is_dynamic(box)) box.inertia = solid_inertia(box);
  return box;
}

std::optional<Body> sometimes_draw_ground(Draw& draw, const EngineInfo& engine, Shape moving, double size) {
  std::vector<Shape> shapes;
  for (const Shape shape : ground_shapes) {
    if (engine.has_pair(moving, shape)) shapes.insert(shapes.end(), is_surface(shape) ? 3 : 1, shape);
  }
  if (shapes.empty() || !draw.chance(0.5)) return std::nullopt;
  const Shape shape = shapes[draw.index(static_cast<int>(shapes.size()))];
  if (draw.chance(0.7) && is_surface(shape)) return draw_bumps(draw, shape, size);
  const double half_width = size * draw.scale(is_surface(shape) ? 10 : 2, 40, 20);
  const std::array edges{-half_width, half_width};
  Body block = tiles_between(edges, edges, 4 * size)[0];
  block.name = "ground";
  return recast_box(draw, std::move(block), shape, 2 * size);
}

}  // namespace slipcheck
