#include "properties/measure/plain_shapes.hpp"

#include <algorithm>
#include <numbers>
#include <set>

#include "properties/measure/geometry.hpp"
#include "properties/measure/mechanics.hpp"
#include "scene/shapes/compound.hpp"
#include "scene/shapes/surface.hpp"

namespace slipcheck {
namespace {

Part bounding_part(const Body& body) {
  const auto [low, high] = bounds_of(body);
  return {.shape = Shape::box, .half_extents = (high - low) / 2, .position = (high + low) / 2};
}

bool fills_its_bounds(const Body& hull) {
  const Part box = bounding_part(hull);
  for (int corner = 0; corner < 8; ++corner) {
    Vec3 wanted = box.position;
    for (int axis = 0; axis < 3; ++axis)
      wanted[axis] += ((corner >> axis & 1) != 0 ? 1 : -1) * box.half_extents[axis];
    const auto is_there = [&](const Vec3& point) {
      return is_negligible(norm(point - wanted), norm(box.half_extents));
    };
    if (std::ranges::none_of(hull.points, is_there)) return false;
  }
  return true;
}

// The one convex solid that the body is, in the body's frame.
std::optional<Part> only_part(const Body& body) {
  if (body.shape == Shape::hull) return fills_its_bounds(body) ? bounding_part(body) : std::optional<Part>();
  if (body.parts.size() == 1) return body.parts[0];
  return cut_of(body) ? bounding_part(body) : std::optional<Part>();
}

}  // namespace

std::optional<Body> plain_shape(const Body& body) {
  if (is_surface(body.shape)) return std::nullopt;
  if (body.shape != Shape::hull && body.shape != Shape::compound) return body;
  const std::optional<Part> part = only_part(body);
  if (!part) return std::nullopt;
  const bool is_centred = is_negligible(norm(part->position), outer_radius(body));
  const bool keeps_axes = part->orientation == Quat{} || !is_dynamic(body) || is_isotropic(body);
  if (!keeps_axes || (!is_centred && body.motion != Motion::fixed)) return std::nullopt;
  Body plain = body;
  plain.parts.clear();
  plain.shape = part->shape;
  plain.radius = part->radius;
  plain.half_length = part->half_length;
  plain.half_extents = part->half_extents;
  plain.points = part->points;
  if (!is_centred) plain.start.position += rotate(body.start.orientation, part->position);
  plain.start.orientation = body.start.orientation * part->orientation;
  return plain;
}

std::optional<Cut> cut_of(const Body& body) {
  const auto is_unturned_box = [](const Part& part) {
    return part.shape == Shape::box && part.orientation == Quat{};
  };
  if (body.parts.size() != 2 || !std::ranges::all_of(body.parts, is_unturned_box)) return std::nullopt;
  const Part& first = body.parts[0];
  const Part& second = body.parts[1];
  const Vec3 across = direction(second.position - first.position);
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 apart = second.position - first.position;
    Vec3 unlike = second.half_extents - first.half_extents;
    apart[axis] = std::abs(apart[axis]) - first.half_extents[axis] - second.half_extents[axis];
    unlike[axis] = 0;
    if (!is_negligible(norm(apart) + norm(unlike), norm(first.half_extents))) continue;
    const Vec3 point = first.position + first.half_extents[axis] * across;
    return Cut{body.start.position + rotate(body.start.orientation, point),
               rotate(body.start.orientation, across)};
  }
  return std::nullopt;
}

// The border winds once round a point that the surface covers.
bool FlatSurface::covers(const Vec3& point, double margin) const {
  double winding = 0;
  for (const auto& [from, to] : border) {
    const Vec3 a = tangential(from - point, normal);
    const Vec3 b = tangential(to - point, normal);
    const double share = std::clamp(dot(a, a - b) / dot(a - b, a - b), 0.0, 1.0);
    if (norm(a + share * (b - a)) < margin) return false;
    winding += std::atan2(dot(cross(a, b), normal), dot(a, b));
  }
  return winding > std::numbers::pi;
}

std::optional<FlatSurface> flat_surface(const Body& body) {
  if (!is_surface(body.shape)) return std::nullopt;
  Surface surface = surface_of(body);
  std::vector<Vec3>& points = surface.points;
  for (Vec3& point : points) point = body.start.position + rotate(body.start.orientation, point);
  const auto area_of = [&](const Triangle& t) {
    return cross(points[t[1]] - points[t[0]], points[t[2]] - points[t[0]]);
  };
  Vec3 area;
  FlatSurface flat;
  std::set<std::pair<int, int>> edges;
  for (const Triangle& triangle : surface.triangles) {
    area += area_of(triangle);
    for (int i = 0; i < 3; ++i) {
      flat.centre += points[triangle[i]] / (3.0 * static_cast<double>(surface.triangles.size()));
      if (!edges.emplace(triangle[i], triangle[(i + 1) % 3]).second) return std::nullopt;
    }
  }
  if (area == Vec3{}) return std::nullopt;
  flat.normal = direction(area);
  for (const auto& [from, to] : edges) {
    flat.radius = std::max(flat.radius, norm(points[from] - flat.centre));
    if (!edges.contains({to, from})) flat.border.push_back({points[from], points[to]});
  }
  const auto is_in_plane = [&](const std::pair<int, int>& edge) {
    return is_negligible(dot(points[edge.first] - flat.centre, flat.normal), flat.radius);
  };
  const auto faces_up = [&](const Triangle& triangle) { return dot(area_of(triangle), flat.normal) > 0; };
  if (!std::ranges::all_of(edges, is_in_plane) || !std::ranges::all_of(surface.triangles, faces_up))
    return std::nullopt;
  return flat;
}

}  // namespace slipcheck
