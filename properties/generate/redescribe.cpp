#include "properties/generate/redescribe.hpp"

#include "properties/generate/parts.hpp"
#include "properties/measure/mechanics.hpp"
#include "properties/measure/transform.hpp"
#include "scene/shapes/compound.hpp"

namespace slipcheck {
namespace {

Body without_sizes(Body body, Shape shape) {
  body.shape = shape;
  body.radius = body.half_length = 0;
  body.half_extents = {};
  body.points.clear();
  return body;
}

Vec3 draw_point_within(Draw& draw, const Vec3& half) {
  return {draw.around_zero(half.x), draw.around_zero(half.y), draw.around_zero(half.z)};
}

void vary_frame(Draw& draw, Body& body, double furthest_origin) {
  const Vec3 origin = draw_point_within(draw, furthest_origin * Vec3{1, 1, 1});
  const Quat axes = draw.orientation();
  if (draw.chance(0.5)) move_frame(body, origin, axes);
}

}  // namespace

Body as_hull(Draw& draw, Body box) {
  const Vec3 half = box.half_extents;
  Body hull = without_sizes(std::move(box), Shape::hull);
  std::vector<Vec3>& points = hull.points;
  for (const double z : {half.z, -half.z}) {
    for (const double y : {-half.y, half.y}) points.insert(points.end(), {{-half.x, y, z}, {half.x, y, z}});
  }
  for (int more = draw.one_of({0, 0, 1, 4}); more > 0; --more) {
    points.push_back(draw_point_within(draw, half));
    if (draw.chance(0.25)) points.back().z = -half.z;
  }
  for (int last = static_cast<int>(points.size()) - 1; last > 0; --last)
    std::swap(points[last], points[last - draw.index(last + 1)]);
  return hull;
}

Body as_halves(Draw& draw, Body box, int axis) {
  const Vec3 half = box.half_extents;
  const double anywhere = draw.around_zero(0.3) * half[axis];
  const double cut = draw.chance(0.5) ? anywhere : 0;
  const double first_side = draw.chance(0.5) ? 1 : -1;
  Body compound = without_sizes(std::move(box), Shape::compound);
  for (const double side : {first_side, -first_side}) {
    Part& part = compound.parts.emplace_back(Part{.shape = Shape::box, .half_extents = half});
    part.half_extents[axis] = (half[axis] - side * cut) / 2;
    part.position[axis] = (cut + side * half[axis]) / 2;
  }
  return compound;
}

Body as_only_part(Draw& draw, Body solid) {
  Part part = part_of(solid);
  part.position = {};
  part.orientation = {};
  const double size = inner_radius(solid);
  Body compound = without_sizes(std::move(solid), Shape::compound);
  compound.parts = {part};
  if (!is_dynamic(compound) || is_isotropic(compound))
    vary_frame(draw, compound, compound.motion == Motion::fixed ? size : 0);
  return compound;
}

Body as_mesh(Draw& draw, Body plane, double half_width) {
  const int cells = 2 + draw.index(7);
  // Finer towards the middle, where the body is.
  const bool is_graded = draw.chance(0.6);
  // Of a cell. Under a quarter, every cell stays convex.
  const double jitter = draw.chance(0.6) ? 0.2 : 0;
  const auto line = [&](int index) {
    const double t = 2.0 * index / cells - 1;
    return half_width * (is_graded ? t * std::abs(t) : t);
  };
  const auto room = [&](int index) {
    return std::min(line(index + 1) - line(index), line(index) - line(index - 1));
  };
  Body mesh = without_sizes(std::move(plane), Shape::mesh);
  for (int row = 0; row <= cells; ++row) {
    for (int column = 0; column <= cells; ++column) {
      Vec3& point = mesh.points.emplace_back(Vec3{line(column), line(row), 0});
      if (row == cells || column == cells) continue;
      if (row > 0 && column > 0)
        point += Vec3{draw.around_zero(jitter * room(column)), draw.around_zero(jitter * room(row)), 0};
      const int here = row * (cells + 1) + column;
      const std::array corners{here, here + 1, here + cells + 2, here + cells + 1};
      const int first = draw.index(4);
      const auto corner = [&](int k) { return corners[(first + k) % 4]; };
      mesh.triangles.push_back({corner(0), corner(1), corner(2)});
      mesh.triangles.push_back({corner(2), corner(3), corner(0)});
    }
  }
  vary_frame(draw, mesh, half_width / 4);
  return mesh;
}

Body as_heightfield(Draw& draw, Body plane, double half_width) {
  const int columns = 3 + draw.index(15);
  const int other_count = 3 + draw.index(15);
  const int rows = draw.chance(0.5) ? other_count : columns;
  const double any_angle = draw.uniform(0, 0.6);
  const double angle = draw.chance(0.5) ? any_angle : 0;
  const Quat tilt = rotation(angle * draw_heading(draw));
  const double any_level = draw.around_zero(half_width / 4);
  const double level = draw.chance(0.5) ? any_level : 0;

  Body field = without_sizes(std::move(plane), Shape::heightfield);
  field.start.orientation = field.start.orientation * tilt;
  field.start.position -= level * rotate(field.start.orientation, unit_z);
  field.cell = {2 * half_width / (columns - 1), 2 * half_width / (rows - 1)};
  const Vec3 up = rotate(inverse(tilt), unit_z);
  for (int row = 0; row < rows; ++row) {
    std::vector<double>& heights = field.heights.emplace_back();
    for (int column = 0; column < columns; ++column) {
      const Vec3 place{column * field.cell[0] - half_width, row * field.cell[1] - half_width, 0};
      heights.push_back(level - dot(up, place) / up.z);
    }
  }
  return field;
}

}  // namespace slipcheck
