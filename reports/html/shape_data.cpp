#include "reports/html/shape_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include "scene/shapes/compound.hpp"
#include "scene/shapes/polyhedron.hpp"
#include "scene/shapes/surface.hpp"

namespace slipcheck::reports {
namespace {

// About 30 kB, and few enough to draw sixty times a second.
constexpr std::size_t most_drawn_triangles = 1000;

// How far the nearest sight is from a ball around the triangle, so that a large triangle counts as near.
double distance_to_sights(const Surface& surface, const Triangle& triangle, std::span<const Vec3> sights) {
  Vec3 middle;
  for (const int corner : triangle) middle += surface.points[corner] / 3;
  double radius = 0;
  for (const int corner : triangle) radius = std::max(radius, norm(surface.points[corner] - middle));
  double least = HUGE_VAL;
  for (const Vec3& sight : sights) least = std::min(least, norm(sight - middle));
  return least - radius;
}

// It has only the points that its faces use.
Polyhedron part_in_sight(const Body& body, std::span<const Vec3> sights) {
  std::vector<Vec3> local;
  for (const Vec3& sight : sights)
    local.push_back(rotate(inverse(body.start.orientation), sight - body.start.position));
  const Surface surface = surface_of(body);
  std::vector<std::pair<double, Triangle>> ranked;
  ranked.reserve(surface.triangles.size());
  for (const Triangle& triangle : surface.triangles)
    ranked.emplace_back(distance_to_sights(surface, triangle, local), triangle);
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), most_drawn_triangles));

  Polyhedron kept;
  std::map<int, int> renumbered;
  for (const auto& [distance, triangle] : ranked) {
    std::vector<int>& face = kept.faces.emplace_back();
    for (const int corner : triangle) {
      const auto [entry, is_new] = renumbered.try_emplace(corner, static_cast<int>(kept.corners.size()));
      if (is_new) kept.corners.push_back(surface.points[corner]);
      face.push_back(entry->second);
    }
  }
  return kept;
}

void write_faces(JsonWriter& json, const Polyhedron& polyhedron) {
  json.key("points").open('[');
  for (const Vec3& corner : polyhedron.corners) json.vector(to_digits(corner, 6));
  json.close(']').key("faces").open('[');
  for (const std::vector<int>& face : polyhedron.faces) {
    json.open('[');
    for (const int corner : face) json.integer(corner);
    json.close(']');
  }
  json.close(']');
}

void write_sizes(JsonWriter& json, const Body& body) {
  json.key("shape").string(name_of(body.shape));
  json.key("radius").number(to_digits(body.radius, 5));
  json.key("halfLength").number(to_digits(body.half_length, 5));
  json.key("halfExtents").vector(to_digits(body.half_extents, 5));
  if (body.shape != Shape::hull) return;
  const auto hull = convex_hull(body.points);
  write_faces(json, hull ? *hull : Polyhedron{});
}

}  // namespace

double to_digits(double value, int digits) {
  const std::string text = fmt::format("{:.{}g}", value, digits);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value + 0.0;  // the sum turns -0 into 0
}

Vec3 to_digits(const Vec3& v, int digits) {
  return {to_digits(v.x, digits), to_digits(v.y, digits), to_digits(v.z, digits)};
}

void write_pose(JsonWriter& json, const BodyState& state, const Vec3& origin) {
  const auto part = [](double value) { return to_digits(std::round(value * 1e4) / 1e4, 4); };
  const Vec3 p = to_digits(state.position - origin, 5);
  const Quat& q = state.orientation;
  const Vec3 v = to_digits(state.velocity, 3);
  json.numbers(std::array{p.x, p.y, p.z, part(q.w), part(q.x), part(q.y), part(q.z), v.x, v.y, v.z});
}

void write_shape(JsonWriter& json, const Body& body, std::span<const Vec3> sights) {
  write_sizes(json, body);
  if (body.shape == Shape::mesh || body.shape == Shape::heightfield)
    write_faces(json, part_in_sight(body, sights));
  if (body.shape != Shape::compound) return;
  json.key("parts").open('[');
  for (const Part& part : body.parts) {
    const Body piece = body_of(part);
    write_sizes(json.open('{'), piece);
    write_pose(json.key("start"), piece.start, {});
    json.close('}');
  }
  json.close(']');
}

}  // namespace slipcheck::reports
