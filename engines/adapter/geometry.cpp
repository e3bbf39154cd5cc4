#include "engines/adapter/geometry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engines/adapter/adapter.hpp"
#include "scene/shapes/compound.hpp"
#include "scene/shapes/moments.hpp"
#include "scene/shapes/shapes.hpp"
#include "scene/shapes/surface.hpp"

namespace slipcheck::adapter {
namespace {

// Each face n·x = d, with x taken from `centre`, as the point n / (d - margin).
std::vector<Vec3> polar_points(const Polyhedron& polyhedron, const Vec3& centre, double margin) {
  std::vector<Vec3> points;
  for (const std::vector<int>& face : polyhedron.faces) {
    const Vec3 normal = outward_normal(polyhedron, face);
    points.push_back(normal / (dot(normal, polyhedron.corners[face[0]] - centre) - margin));
  }
  return points;
}

struct Nearness {
  double distance;
  double height;  // above the triangle's plane
};

Nearness nearness(const Vec3& point, const std::array<Vec3, 3>& corners) {
  const Vec3 normal = direction(cross(corners[1] - corners[0], corners[2] - corners[0]));
  const double height = dot(point - corners[0], normal);
  double to_border = HUGE_VAL;
  bool is_over_face = true;
  for (std::size_t side = 0; side < 3; ++side) {
    const Vec3 edge = corners.at((side + 1) % 3) - corners.at(side);
    const Vec3 offset = point - corners.at(side);
    is_over_face = is_over_face && dot(cross(edge, offset), normal) >= 0;
    to_border =
        std::min(to_border, norm(offset - std::clamp(dot(offset, edge) / dot(edge, edge), 0.0, 1.0) * edge));
  }
  return {is_over_face ? std::abs(height) : to_border, height};
}

// Several triangles are nearest at an edge or corner, and one that faces the point is enough to stop it. A
// point that is far to the side of a triangle is not behind it.
bool is_behind(const Vec3& point, const Surface& surface) {
  double to_front = HUGE_VAL;
  double to_back = HUGE_VAL;
  for (const auto& [a, b, c] : surface.triangles) {
    const auto [distance, height] =
        nearness(point, {surface.points[a], surface.points[b], surface.points[c]});
    if (height >= 0) to_front = std::min(to_front, distance);
    if (height < -distance / 2) to_back = std::min(to_back, distance);
  }
  return to_back < (1 - 1e-9) * to_front;
}

Vec3 moved(const BodyState& pose, const Vec3& point) {
  return pose.position + rotate(pose.orientation, point);
}

}  // namespace

double smallest_half_extent(const Body& body) {
  const Vec3 widths = model_of(body.shape).widths(body);
  return std::min({widths.x, widths.y, widths.z}) / 2;
}

std::vector<Body> pieces_of(const Body& body) {
  std::vector<Body> pieces;
  if (body.shape != Shape::compound) pieces.emplace_back(body).start = {};
  for (const Part& part : body.parts) pieces.push_back(body_of(part));
  return pieces;
}

Vec3 outward_normal(const Polyhedron& polyhedron, const std::vector<int>& face) {
  const Vec3& first = polyhedron.corners[face[0]];
  Vec3 area;
  for (std::size_t i = 2; i < face.size(); ++i)
    area += cross(polyhedron.corners[face[i - 1]] - first, polyhedron.corners[face[i]] - first);
  return direction(area);
}

// The faces of the hull of the polar points are the corners of the solid that their planes bound.
std::vector<Vec3> shrunk_corners(const Body& hull, double margin) {
  const Vec3 centre = moments_of(hull).centroid();
  const auto polar = convex_hull(polar_points(*convex_hull(hull.points), centre, margin));
  if (!polar) throw Unsupported("a hull is too thin to be given a margin");
  std::vector<Vec3> corners = polar_points(*polar, {}, 0);
  for (Vec3& corner : corners) corner += centre;
  return corners;
}

HeightRange height_range(const Body& heightfield) {
  HeightRange range{HUGE_VAL, -HUGE_VAL};
  for (const std::vector<double>& row : heightfield.heights)
    range = {std::min(range.least, std::ranges::min(row)), std::max(range.most, std::ranges::max(row))};
  return range;
}

void decline_bodies_behind_surfaces(const Scene& scene, const char* engine) {
  for (const Body& ground : scene.bodies) {
    if (ground.shape != Shape::mesh && ground.shape != Shape::heightfield) continue;
    Surface surface = surface_of(ground);
    for (Vec3& point : surface.points) point = moved(ground.start, point);
    for (const Body& body : scene.bodies) {
      if (body.motion != Motion::dynamic) continue;
      for (const Body& piece : pieces_of(body)) {
        if (is_behind(moved(body.start, moved(piece.start, moments_of(piece).centroid())), surface)) {
          throw Unsupported(fmt::format("{}'s {} has one side, and {} starts behind it", engine,
                                        name_of(ground.shape), body.name));
        }
      }
    }
  }
}

}  // namespace slipcheck::adapter
