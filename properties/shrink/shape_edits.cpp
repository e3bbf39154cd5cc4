#include <algorithm>

#include "properties/measure/mechanics.hpp"
#include "properties/shrink/scene_edits.hpp"
#include "scene/shapes/compound.hpp"
#include "scene/shapes/polyhedron.hpp"
#include "scene/shapes/shapes.hpp"
#include "scene/shapes/weld.hpp"

namespace slipcheck {
namespace {

using Bodies = std::vector<Body>;

// The list without one of its halves, then without one of its quarters, and so on. Each candidate holds a
// whole scene, so a long list gets no finer than sixteenths.
template <class Item>
std::vector<std::vector<Item>> shorter_lists(const std::vector<Item>& items, std::size_t fewest) {
  constexpr std::size_t most_pieces = 16;
  std::vector<std::vector<Item>> lists;
  for (std::size_t pieces = 2; pieces <= most_pieces && pieces < 2 * items.size(); pieces *= 2) {
    for (std::size_t piece = 0; piece < pieces; ++piece) {
      std::vector<Item> rest = items;
      const auto border = [&](std::size_t i) {
        return rest.begin() + static_cast<std::ptrdiff_t>(i * items.size() / pieces);
      };
      rest.erase(border(piece), border(piece + 1));
      if (rest.size() >= fewest && rest.size() < items.size()) lists.push_back(std::move(rest));
    }
  }
  return lists;
}

// `body` with the shape of `piece`, which starts at a pose in the body's frame. What is left of the body
// moves as it did, and a dynamic one becomes a uniform solid unless it keeps its centre and axes.
Body reshaped(const Body& body, Body piece) {
  const BodyState& old = body.start;
  const Vec3 offset = rotate(old.orientation, piece.start.position);
  const bool keeps_frame = piece.start == BodyState{};
  piece.start = {old.position + offset,
                 keeps_frame ? old.orientation : normalized(old.orientation * piece.start.orientation),
                 old.velocity + cross(old.angular_velocity, offset), old.angular_velocity};
  piece.name = body.name;
  piece.motion = body.motion;
  piece.mass = body.mass;
  piece.inertia = keeps_frame || !is_dynamic(body) ? body.inertia : solid_inertia(piece);
  piece.friction = body.friction;
  piece.restitution = body.restitution;
  return piece;
}

Body bounding_box(const Body& solid) {
  const auto support = model_of(solid.shape).support;
  Body box{.shape = Shape::box, .half_extents = widths_by_support(solid) / 2};
  for (int i = 0; i < 3; ++i) {
    Vec3 axis;
    axis[i] = 1;
    box.start.position[i] = support(solid, axis) - box.half_extents[i];
  }
  return box;
}

// Nothing for a box, ball or capsule, which are as plain as shapes get.
Bodies plainer_convex(const Body& body) {
  if (body.shape != Shape::cylinder && body.shape != Shape::hull) return {};
  Bodies plainer{reshaped(body, bounding_box(body))};
  if (body.shape == Shape::cylinder) {
    plainer.push_back(reshaped(body, {.radius = body.radius}));
    plainer.push_back(
        reshaped(body, {.shape = Shape::capsule, .radius = body.radius, .half_length = body.half_length}));
    return plainer;
  }
  const auto hull = convex_hull(body.points);
  if (hull && hull->corners != body.points) plainer.emplace_back(body).points = hull->corners;
  for (std::vector<Vec3>& points : shorter_lists(body.points, 4))
    plainer.emplace_back(body).points = std::move(points);
  return plainer;
}

Bodies plainer_compound(const Body& body) {
  constexpr std::size_t few_parts = 8;  // each of so many is worth a try of its own
  const std::size_t singles = body.parts.size() <= few_parts ? body.parts.size() : 0;
  Bodies plainer;
  for (std::size_t i = 0; i < singles; ++i) plainer.push_back(reshaped(body, body_of(body.parts[i])));
  plainer.push_back(reshaped(body, bounding_box(body)));
  for (std::vector<Part>& parts : shorter_lists(body.parts, 1))
    plainer.emplace_back(body).parts = std::move(parts);
  for (std::size_t i = 0; i < singles; ++i) {
    Body part = body_of(body.parts[i]);
    part.motion = Motion::fixed;
    for (const Body& other : plainer_convex(part)) plainer.emplace_back(body).parts[i] = part_of(other);
  }
  return plainer;
}

// By the distance of their centres from `point`, the furthest first.
void sort_towards(Surface& surface, const Vec3& point) {
  const std::vector<Vec3>& at = surface.points;
  std::ranges::stable_sort(surface.triangles, std::greater<>(), [&](const Triangle& t) {
    return norm((at[t[0]] + at[t[1]] + at[t[2]]) / 3 - point);
  });
}

// That of the surface's last triangle, facing `point`.
Body plane_under(const Surface& surface, const Vec3& point) {
  const auto& [a, b, c] = surface.triangles.back();
  const Vec3& corner = surface.points[a];
  Vec3 normal = direction(cross(surface.points[b] - corner, surface.points[c] - corner));
  if (dot(point - corner, normal) < 0) normal = -normal;
  return {.shape = Shape::plane,
          .start = {dot(corner, normal) * normal, rotation_between({0, 0, 1}, normal)}};
}

// Without `count` rows (axis 1) or columns (axis 0) at one end. The others stay where they are.
Body cropped(const Body& field, int axis, std::ptrdiff_t count, bool at_start) {
  Body rest{.shape = Shape::heightfield, .heights = field.heights, .cell = field.cell};
  const auto crop = [&](auto& list) {
    const auto first = at_start ? list.begin() : list.end() - count;
    list.erase(first, first + count);
  };
  if (axis == 0) std::ranges::for_each(rest.heights, crop);
  if (axis == 1) crop(rest.heights);
  rest.start.position[axis] = (at_start ? 0.5 : -0.5) * static_cast<double>(count) * field.cell.at(axis);
  return reshaped(field, rest);
}

void add_smaller_fields(Bodies& plainer, const Body& field) {
  for (const int share : {2, 4, 8}) {
    for (const int axis : {0, 1}) {
      const std::ptrdiff_t cells = (axis == 0 ? std::ssize(field.heights[0]) : std::ssize(field.heights)) - 1;
      if (cells < share) continue;
      for (const bool at_start : {true, false})
        plainer.push_back(cropped(field, axis, cells / share, at_start));
    }
  }
}

// `moving` is where the failure is likely to be.
Bodies plainer_surface(const Body& body, const Vec3& moving) {
  const Vec3 point = rotate(inverse(body.start.orientation), moving - body.start.position);
  Surface surface = surface_of(body);
  sort_towards(surface, point);
  Bodies plainer{reshaped(body, plane_under(surface, point))};
  if (body.shape == Shape::heightfield) {
    add_smaller_fields(plainer, body);
    return plainer;
  }
  for (const std::vector<Triangle>& triangles : shorter_lists(surface.triangles, 1)) {
    Surface rest = welded(surface.points, triangles);
    plainer.push_back(reshaped(
        body,
        {.shape = Shape::mesh, .points = std::move(rest.points), .triangles = std::move(rest.triangles)}));
  }
  return plainer;
}

Bodies plainer_bodies(const Body& body, const Vec3& moving) {
  if (body.shape == Shape::mesh || body.shape == Shape::heightfield) return plainer_surface(body, moving);
  return body.shape == Shape::compound ? plainer_compound(body) : plainer_convex(body);
}

}  // namespace

Candidates plainer_shapes(const Trial& trial) {
  const Bodies& bodies = trial.scene.bodies;
  const auto moving = std::ranges::find_if(bodies, is_dynamic);
  Candidates candidates;
  for (std::size_t i = 0; i < bodies.size() && moving != bodies.end(); ++i) {
    for (const Body& plainer : plainer_bodies(bodies[i], moving->start.position)) {
      propose(candidates, trial, [&](Scene& scene) {
        scene.bodies[i] = plainer;
        keep_floor_gaps(trial.scene, scene);
      });
    }
  }
  return candidates;
}

}  // namespace slipcheck
