// Boxes against planes and boxes: the separating-axis test, then the incident face clipped to the
// reference face, or the closest points of two edges.

#include <algorithm>
#include <optional>

#include "reference/collision/pairs.hpp"
#include "reference/collision/polygon.hpp"
#include "reference/collision/segment.hpp"

namespace slipcheck::reference {
namespace {

// A direction from A to B, and how far apart the boxes are along it.
struct Separation {
  Vector normal;
  Real distance;
  int axis_a = 0, axis_b = 0;
};

Vector half_axis(const Solid& box, int axis) { return box.body->half_extents[axis] * box.axes[axis]; }

// The corners, in order, of the face that is most opposed to `normal`.
Polygon incident_face(const Solid& box, const Vector& normal) {
  const Vector local = to_body(box.axes, normal);
  int axis = 0;
  for (int other = 1; other < 3; ++other) {
    if (abs(local[other]) > abs(local[axis])) axis = other;
  }
  const Vector centre = box.position + (local[axis] > 0 ? -half_axis(box, axis) : half_axis(box, axis));
  const Vector u = half_axis(box, (axis + 1) % 3);
  const Vector v = half_axis(box, (axis + 2) % 3);
  return {centre + u + v, centre - u + v, centre - u - v, centre + u - v};
}

Manifold touch_face(const Polygon& corners, const Vector& on_face, const Vector& normal) {
  Manifold manifold;
  manifold.points.reserve(corners.size());
  for (const Vector& corner : corners) {
    const Real gap = dot(corner - on_face, normal);
    manifold.points.push_back({corner - gap * normal, corner, normal, gap});
  }
  return manifold;
}

// Whether every engine finds the same normal and corners: if the incident face lies well inside the
// reference face, or is parallel to it and shares with it no more than four corners and no mere sliver.
bool is_plain_face(const Solid& owner, int axis, const Polygon& whole, const Polygon& clipped, double size) {
  const auto span = [&](const Polygon& polygon, int along) {
    std::vector<double> places;
    places.reserve(polygon.size());
    for (const Vector& corner : polygon)
      places.push_back(static_cast<double>(dot(corner - owner.position, owner.axes[along])));
    const auto [low, high] = std::minmax_element(places.begin(), places.end());
    return std::pair(*low, *high);
  };
  const double clear = 0.05 * size;
  const auto [nearest, furthest] = span(whole, axis);
  bool inside = true;
  bool flat = furthest - nearest < 1e-6 * size && clipped.size() <= 4 && !clipped.empty();
  for (const int side : {(axis + 1) % 3, (axis + 2) % 3}) {
    const auto [low, high] = span(whole, side);
    inside = inside && std::max(-low, high) < owner.body->half_extents[side] - clear;
    flat = flat && span(clipped, side).second - span(clipped, side).first > clear;
  }
  return inside || flat;
}

// The edge along `axis` that lies furthest towards `direction`.
Segment supporting_edge(const Solid& box, int axis, const Vector& direction) {
  Vector centre = box.position;
  for (const int side : {(axis + 1) % 3, (axis + 2) % 3}) {
    centre = centre + (dot(box.axes[side], direction) < 0 ? -half_axis(box, side) : half_axis(box, side));
  }
  return {centre, box.axes[axis], box.body->half_extents[axis]};
}

Manifold touch_edges(const Solid& a, const Solid& b, const Separation& edges) {
  const Segment edge_a = supporting_edge(a, edges.axis_a, edges.normal);
  const Segment edge_b = supporting_edge(b, edges.axis_b, -edges.normal);
  const std::array<Real, 2> closest = closest_between(edge_a, edge_b);
  const Vector on_a = edge_a.at(closest[0]);
  const Vector between = edge_b.at(closest[1]) - on_a;
  // Edges that are apart may be closest at an end, and then the normal is not across both.
  const bool apart = edges.distance > 1e-9 * a.dimensions.smallest;
  const Real gap = apart ? norm(between) : edges.distance;
  const Vector normal = apart ? between / gap : edges.normal;
  return {.points = {{on_a, on_a + gap * normal, normal, gap}}, .ambiguous = true};
}

Real extent_along(const Solid& box, const Vector& direction) {
  const Vector local = to_body(box.axes, direction);
  return dot(exact(box.body->half_extents), {abs(local.x), abs(local.y), abs(local.z)});
}

Separation best_face(const Solid& owner, const Solid& other) {
  Separation best;
  for (int axis = 0; axis < 3; ++axis) {
    const Vector& normal = owner.axes[axis];
    const Real along = dot(other.position - owner.position, normal);
    const Real distance = abs(along) - owner.body->half_extents[axis] - extent_along(other, normal);
    if (axis == 0 || distance > best.distance) best = {along < 0 ? -normal : normal, distance, axis};
  }
  return best;
}

std::optional<Separation> best_edges(const Solid& a, const Solid& b) {
  std::optional<Separation> best;
  for (int axis_a = 0; axis_a < 3; ++axis_a) {
    for (int axis_b = 0; axis_b < 3; ++axis_b) {
      const Vector across = cross(a.axes[axis_a], b.axes[axis_b]);
      const Real sine = norm(across);
      if (sine < 1e-9) continue;
      const Vector normal = 1 / sine * across;
      const Real along = dot(b.position - a.position, normal);
      const Real distance = abs(along) - extent_along(a, normal) - extent_along(b, normal);
      if (!best || distance > best->distance) best = {along < 0 ? -normal : normal, distance, axis_a, axis_b};
    }
  }
  return best;
}

bool holds_a_corner(const Manifold& face, const Separation& separation, const Real& margin) {
  return std::any_of(face.points.begin(), face.points.end(),
                     [&](const Contact& point) { return point.gap <= separation.distance + margin; });
}

}  // namespace

Manifold touch_box_face(const Solid& owner, int axis, const Vector& normal, const Solid& other) {
  const Polygon whole = incident_face(other, normal);
  const double size = std::min(owner.dimensions.smallest, other.dimensions.smallest);
  const Real margin = 1e-9 * size;
  Polygon polygon = whole;
  for (const int side : {(axis + 1) % 3, (axis + 2) % 3}) {
    for (const Vector& outward : {owner.axes[side], -owner.axes[side]}) {
      polygon = clip(polygon, outward, dot(owner.position, outward) + owner.body->half_extents[side], margin);
    }
  }
  Manifold manifold = touch_face(polygon, owner.position + owner.body->half_extents[axis] * normal, normal);
  manifold.ambiguous = !is_plain_face(owner, axis, whole, polygon, size);
  return manifold;
}

Manifold collide_plane_box(const Solid& plane, const Solid& box, double /*reach*/) {
  return touch_face(incident_face(box, plane.axes[2]), plane.position, plane.axes[2]);
}

Manifold collide_boxes(const Solid& a, const Solid& b, double reach) {
  const Separation face_a = best_face(a, b);
  const Separation face_b = best_face(b, a);
  const Real margin = 1e-9 * std::min(a.dimensions.smallest, b.dimensions.smallest);
  // Between parallel faces the larger box is the reference, whichever body comes first.
  const bool tie = abs(face_a.distance - face_b.distance) <= margin;
  const bool on_a =
      tie ? a.dimensions.bounding_radius >= b.dimensions.bounding_radius : face_a.distance > face_b.distance;
  const Separation& face = on_a ? face_a : face_b;
  if (face.distance > reach) return {};
  Manifold manifold = on_a ? touch_box_face(a, face.axis_a, face.normal, b)
                           : flipped(touch_box_face(b, face.axis_a, face.normal, a));
  // If the boxes are apart by just the gap of a corner, no other axis can do better.
  if (face.distance > -margin && holds_a_corner(manifold, face, margin)) return manifold;

  const std::optional<Separation> edges = best_edges(a, b);
  if (!edges) return manifold;
  if (edges->distance > reach) return {};
  // Faces within 2.5 degrees of each other rest on their clipped outline, not on one pair of edges.
  constexpr double parallel_cosine = 0.999;
  // Within 0.001 rad, the face's normal is as good as theirs.
  constexpr double same_cosine = 1 - 5e-7;
  const Real cosine =
      edges->distance > face.distance + margin ? abs(dot(edges->normal, face.normal)) : Real(1);
  if (cosine < parallel_cosine || (manifold.points.empty() && edges->distance > 0))
    return touch_edges(a, b, *edges);
  if (cosine < same_cosine) manifold.crossing = touch_edges(a, b, *edges).points.front();
  return manifold;
}

}  // namespace slipcheck::reference
