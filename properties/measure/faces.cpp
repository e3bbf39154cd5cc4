#include "properties/measure/faces.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "properties/measure/geometry.hpp"
#include "properties/measure/mechanics.hpp"
#include "scene/shapes/surface.hpp"

namespace slipcheck {
namespace {

// The top of the box that bounds the body.
FlatTop bounding_top(const Body& body) {
  const auto [low, high] = bounds_of(body);
  return {{(low.x + high.x) / 2, (low.y + high.y) / 2, high.z}, (high.x - low.x) / 2, (high.y - low.y) / 2};
}

bool has_corners_of(const Body& hull, const FlatTop& top) {
  for (const double x : {-top.half_x, top.half_x}) {
    for (const double y : {-top.half_y, top.half_y}) {
      const auto is_there = [&](const Vec3& point) {
        return is_negligible(norm(point - top.centre - Vec3{x, y, 0}), top.half_x + top.half_y);
      };
      if (std::ranges::none_of(hull.points, is_there)) return false;
    }
  }
  return true;
}

// Whether two unturned boxes share some area, as seen from above.
bool overlap_from_above(const Part& a, const Part& b) {
  const auto overlap = [&](int axis) {
    const double reach = a.half_extents[axis] + b.half_extents[axis];
    const double apart = std::abs(a.position[axis] - b.position[axis]);
    return apart < reach && !is_negligible(reach - apart, reach);
  };
  return overlap(0) && overlap(1);
}

// The area of the box parts or triangles that face up in the plane of `top`. A part that overlaps another
// does not count.
double area_within(const Body& body, const FlatTop& top) {
  const auto is_on_top = [&](double z) { return is_negligible(z - top.centre.z, top.half_x + top.half_y); };
  double area = 0;
  std::vector<const Part*> tiles;
  for (const Part& part : body.parts) {
    const Vec3& half = part.half_extents;
    if (part.shape != Shape::box || part.orientation != Quat{} || !is_on_top(part.position.z + half.z) ||
        std::ranges::any_of(tiles, [&](const Part* tile) { return overlap_from_above(*tile, part); }))
      continue;
    tiles.push_back(&part);
    area += 4 * half.x * half.y;
  }
  if (body.shape == Shape::compound) return area;
  const auto [points, triangles] = surface_of(body);
  for (const auto& [a, b, c] : triangles) {
    if (is_on_top(std::min({points[a].z, points[b].z, points[c].z})))
      area += cross(points[b] - points[a], points[c] - points[a]).z / 2;
  }
  return area;
}

// The corners of the convex outline of points in a plane through the origin, anticlockwise about `up`.
std::vector<Vec3> outline_of(const std::vector<Vec3>& points, const Vec3& up, double size) {
  std::vector<Vec3> corners{std::ranges::max(points, {}, [](const Vec3& point) { return norm(point); })};
  while (corners.size() <= points.size()) {
    const Vec3 from = corners.back();
    Vec3 next = from;
    for (const Vec3& point : points) {
      const double left = dot(cross(next - from, point - from), up);
      if (is_negligible(left, size * size) ? norm(point - from) > norm(next - from) : left < 0) next = point;
    }
    if (is_negligible(norm(next - corners.front()), size)) break;
    corners.push_back(next);
  }
  return corners;
}

bool is_even_around(const Body& body, const Foot& foot, const Vec3& up) {
  Vec3 sum;
  for (const Vec3& corner : foot.corners) {
    if (!is_negligible(norm(corner) - foot.radius, foot.radius)) return false;
    sum += corner;
  }
  const Vec3 momentum = spin_momentum(body, {.angular_velocity = up});
  return is_negligible(norm(sum), foot.radius) && is_negligible(norm(cross(momentum, up)), norm(momentum));
}

}  // namespace

bool FlatTop::covers(const Vec3& point, double margin) const {
  return std::abs(point.x - centre.x) + margin <= half_x && std::abs(point.y - centre.y) + margin <= half_y;
}

std::optional<FlatTop> flat_top(const Body& body) {
  switch (body.shape) {
    case Shape::box:
      return FlatTop{{0, 0, body.half_extents.z}, body.half_extents.x, body.half_extents.y};
    case Shape::cylinder:
      return FlatTop{
          {0, 0, body.half_length}, body.radius / std::numbers::sqrt2, body.radius / std::numbers::sqrt2};
    case Shape::hull: {
      const FlatTop top = bounding_top(body);
      return has_corners_of(body, top) ? std::optional(top) : std::nullopt;
    }
    case Shape::compound:
    case Shape::mesh:
    case Shape::heightfield: {
      const FlatTop top = bounding_top(body);
      const double area = 4 * top.half_x * top.half_y;
      return area > 0 && is_negligible(area_within(body, top) - area, area) ? std::optional(top)
                                                                            : std::nullopt;
    }
    case Shape::capsule:
    case Shape::plane:
    case Shape::sphere:
      return std::nullopt;
  }
  unknown_shape(body.shape);
}

std::optional<Foot> foot_of(const Body& body, const Vec3& up) {
  const Vec3 own_up = rotate(inverse(body.start.orientation), up);
  const double size = outer_radius(body);
  const double height = extent_along(body, {}, -own_up);
  std::vector<Vec3> level;
  for (const Vec3& point : low_points(body, {}, own_up)) {
    if (is_negligible(dot(point, own_up) + height, size)) level.push_back(tangential(point, own_up));
  }
  if (level.size() < 3) return std::nullopt;
  Foot foot{.corners = outline_of(level, own_up, size), .half_width = HUGE_VAL};
  const std::size_t count = foot.corners.size();
  bool overhangs = false;
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3& corner = foot.corners[i];
    const Vec3 outwards = direction(cross(foot.corners[(i + 1) % count] - corner, own_up));
    foot.radius = std::max(foot.radius, norm(corner));
    foot.half_width = std::min(foot.half_width, dot(corner, outwards) / (count > 4 ? 2 : 1));
    overhangs = overhangs || !is_negligible(extent_along(body, {}, outwards) - dot(corner, outwards), size);
  }
  if (count < 3 || foot.half_width <= 0) return std::nullopt;
  foot.is_even = count == level.size() && is_even_around(body, foot, own_up);
  foot.is_outermost = body.shape == Shape::cylinder || (count == level.size() && !overhangs);
  return foot;
}

}  // namespace slipcheck
