#include "properties/generate/solids.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "properties/measure/geometry.hpp"
#include "properties/measure/mechanics.hpp"
#include "properties/measure/transform.hpp"
#include "scene/shapes/compound.hpp"
#include "scene/shapes/moments.hpp"
#include "scene/shapes/polyhedron.hpp"

namespace slipcheck {
namespace {

constexpr double whole_turn = 2 * std::numbers::pi;

// Jacobi's method: each turn about one axis clears the product of the other two. It converges quadratically.
Quat principal_axes(const std::array<Vec3, 3>& second) {
  constexpr int sweeps = 6;
  constexpr std::array<Vec3, 3> units{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const auto product = [&](const Vec3& a, const Vec3& b) {
    return dot(a, {dot(second[0], b), dot(second[1], b), dot(second[2], b)});
  };
  Quat axes;
  for (std::size_t turn = 0; turn < units.size() * sweeps; ++turn) {
    const Vec3 u = rotate(axes, units.at((turn + 1) % 3));
    const Vec3 v = rotate(axes, units.at((turn + 2) % 3));
    // Where moments are equal, rounding would choose the axes.
    if (std::abs(product(u, v)) < 1e-13 * (product(u, u) + product(v, v))) continue;
    const double angle = std::atan(2 * product(u, v) / (product(u, u) - product(v, v))) / 2;
    axes = normalized(axes * rotation(angle * units.at(turn % 3)));
  }
  return axes;
}

// Puts the centre of mass `offset` from the centroid, and turns the frame to the principal axes about it. The
// body then starts at the origin, facing as it did.
void centre_body(Body& body, const Vec3& offset) {
  body.start = {};
  move_frame(body, moments_of(body).centroid() + offset, {});
  move_frame(body, {}, principal_axes(moments_of(body).second));
  body.start.position = {};
}

Vec3 draw_weighting(Draw& draw, double size) {
  const double distance = draw.uniform(0.1, 0.6) * size;
  const Vec3 way = draw.unit_vector();
  return draw.chance(0.4) ? distance * way : Vec3{};
}

// A polygon on the unit circle at z = −1, and the same times `taper` at z = 1. Each corner strays by up to
// the share `jitter` of the angle between two.
std::vector<Vec3> draw_frustum(Draw& draw, double jitter) {
  const int sides = draw.one_of({4, 4, 3, 5, 6, 8});
  const double narrower = draw.uniform(0.9, 0.4);
  const double taper = draw.chance(0.6) ? narrower : 1;
  std::vector<Vec3> points;
  for (int side = 0; side < sides; ++side) {
    const double angle = (side + draw.around_zero(jitter)) * whole_turn / sides;
    points.push_back({std::cos(angle), std::sin(angle), -1});
    points.push_back({taper * std::cos(angle), taper * std::sin(angle), 1});
  }
  return points;
}

// Points near a golden spiral over the unit sphere, so that each is a corner and none is close to another.
std::vector<Vec3> draw_pebble(Draw& draw) {
  const int count = 4 + draw.index(13);
  std::vector<Vec3> points;
  for (int index = 0; index < count; ++index) {
    const double z = (2 * index + 1 + draw.around_zero(0.4)) / count - 1;
    const double angle = whole_turn * (index / std::numbers::phi + draw.around_zero(0.04));
    points.push_back({std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z});
  }
  return points;
}

void stretch_points(std::vector<Vec3>& points, const Vec3& factors) {
  for (Vec3& point : points) point = {factors.x * point.x, factors.y * point.y, factors.z * point.z};
}

Body draw_part(Draw& draw, double size, const Vec3& stretch) {
  Body part{.shape = draw.one_of(
                {Shape::box, Shape::box, Shape::sphere, Shape::capsule, Shape::cylinder, Shape::hull})};
  if (part.shape == Shape::box) part.half_extents = size * Vec3{stretch.x, stretch.y, 1};
  if (part.shape == Shape::sphere || part.shape == Shape::capsule) part.radius = size;
  if (part.shape == Shape::capsule) part.half_length = size * stretch.z;
  if (part.shape == Shape::cylinder) shape_cylinder(part, size, stretch);
  if (part.shape == Shape::hull) {
    part.points = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}, {-1, -1, -1}, {1, 1, -1}};
    scale_shape(part, size / inner_radius(part));
  }
  return part;
}

// A slab with a ball, a cube or a drum on it, which does not reach beyond the slab.
std::vector<Part> draw_loaded_slab(Draw& draw, double size, double spread, Footing footing) {
  const Vec3 half = size * Vec3{1.5 * spread * draw.scale(1, 2, 1), 1.5 * spread, 1};
  Part load{.shape = draw.one_of({Shape::box, Shape::sphere, Shape::cylinder}),
            .position = {0, 0, 1.5 * size}};
  if (load.shape == Shape::box) load.half_extents = {size, size, size};
  if (load.shape != Shape::box) load.radius = size;
  if (load.shape == Shape::cylinder) load.half_length = size;
  const Vec3 aside{draw.around_zero(half.x - size), draw.around_zero(half.y - size), 0};
  if (footing == Footing::any) load.position += aside;
  return {{.shape = Shape::box, .half_extents = half}, load};
}

}  // namespace

std::vector<std::uint32_t> draw_side_tape(Draw& draw) {
  std::mt19937 random(draw.index(1 << 30));
  std::vector<std::uint32_t> tape(128);
  for (std::uint32_t& choice : tape) choice = static_cast<std::uint32_t>(random());
  return tape;
}

void shape_cylinder(Body& body, double size, const Vec3& stretch) {
  body.radius = size * std::max(1.0, stretch.x / stretch.y);
  body.half_length = size * std::max(1.0, stretch.y / stretch.x);
}

void shape_hull(Draw& draw, Body& body, double size, const Vec3& stretch) {
  const std::vector<std::uint32_t> tape = draw_side_tape(draw);
  Draw side(tape);
  body.points = side.chance(0.5) ? draw_pebble(side) : draw_frustum(side, 0.15);
  stretch_points(body.points, {std::sqrt(stretch.x), std::sqrt(stretch.y), std::sqrt(stretch.z)});
  scale_shape(body, size / inner_radius(body));
  centre_body(body, draw_weighting(side, size));
  body.start = {};
}

void shape_compound(Draw& draw, Body& body, double size, const Vec3& stretch) {
  const std::vector<std::uint32_t> tape = draw_side_tape(draw);
  Draw side(tape);
  const bool is_orderly = side.chance(0.4);
  for (int left = 2 + side.index(3); left > 0; --left) {
    const Vec3 own{side.uniform(1, std::sqrt(stretch.x)), side.uniform(1, std::sqrt(stretch.y)),
                   side.uniform(1, std::sqrt(stretch.z))};
    Body part = draw_part(side, size, own);
    // Orderly parts stand side by side, so that several have faces in one plane.
    const Vec3 way = is_orderly ? side.one_of<Vec3>({{1, 0, 0}, {0, 1, 0}}) : side.unit_vector();
    if (!is_orderly) part.start.orientation = side.orientation();
    if (!body.parts.empty())
      part.start.position = body.parts.back().position + side.uniform(2, 1) * size * way;
    body.parts.push_back(part_of(part));
  }
  centre_body(body, draw_weighting(side, size));
  body.start = {};
}

void shape_with_foot(std::span<const std::uint32_t> tape, Body& body, double size, double spread,
                     Footing footing) {
  Draw side(tape);
  const bool is_even = footing == Footing::even;
  const double width = size * spread * side.scale(1, 2, 1);
  if (body.shape == Shape::cylinder) {
    shape_cylinder(body, size, {width, size, 1});
    body.start = {};
    return;
  }
  if (body.shape == Shape::hull) {
    body.points = draw_frustum(side, is_even ? 0 : 0.15);
    stretch_points(body.points, {2 * width, 2 * width, size});
  } else {
    body.parts = draw_loaded_slab(side, size, spread, footing);
  }
  const Vec3 weighting = draw_weighting(side, size / 2);
  centre_body(body, is_even ? weighting.z * unit_z : weighting);
}

Quat face_down(const Body& body) {
  if (body.shape == Shape::compound) return inverse(body.parts.front().orientation);
  if (body.shape != Shape::hull) return {};
  const auto polyhedron = convex_hull(body.points);
  const std::vector<int>& face = *std::ranges::max_element(polyhedron->faces, {}, &std::vector<int>::size);
  const std::vector<Vec3>& corners = polyhedron->corners;
  return upright(direction(cross(corners[face[2]] - corners[face[0]], corners[face[1]] - corners[face[0]])),
                 {1, 0, 0});
}

Quat upright(const Vec3& up, const Vec3& yaw) {
  // The shortest turn from near −z is lost in rounding, so half a turn comes first.
  if (up.z < 0) return upright({up.x, -up.y, -up.z}, yaw) * Quat{0, 1, 0, 0};
  const Vec3 axis = cross(up, unit_z);
  return rotation({0, 0, std::atan2(yaw.y, yaw.x)}) * normalized({1 + up.z, axis.x, axis.y, axis.z});
}

}  // namespace slipcheck
