// Spheres and capsules. A capsule touches through the spheres at a few points of its axis, so each
// contact has a true distance and a normal of its own.

#include <algorithm>

#include "reference/collision/pairs.hpp"
#include "reference/collision/segment.hpp"

namespace slipcheck::reference {
namespace {

// The outward normal where a surface is nearest to some point, and the signed distance to that point.
struct Nearest {
  Vector normal;
  Real distance;
};

Segment core_of(const Solid& capsule) {
  return {capsule.position, capsule.axes[2], capsule.body->half_length};
}

Nearest nearest_on_ball(const Vector& centre, const Solid& shape, const Vector& point) {
  const Vector offset = point - centre;
  const Real distance = norm(offset);
  // From the very centre every way out is as short, and x is across a capsule's axis.
  const bool central = distance <= 1e-40 * shape.body->radius;
  return {central ? shape.axes[0] : offset / distance, distance - shape.body->radius};
}

Nearest nearest_on_box(const Solid& box, const Vector& point) {
  const Vector local = to_body(box.axes, point - box.position);
  Vector outside, beyond;
  int shallowest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    beyond[axis] = abs(local[axis]) - box.body->half_extents[axis];
    if (beyond[axis] > 0) outside[axis] = local[axis] < 0 ? -beyond[axis] : beyond[axis];
    if (beyond[axis] > beyond[shallowest]) shallowest = axis;
  }
  if (is_zero(outside)) {
    return {local[shallowest] < 0 ? -box.axes[shallowest] : box.axes[shallowest], beyond[shallowest]};
  }
  const Real distance = norm(outside);
  return {to_world(box.axes, outside / distance), distance};
}

Nearest nearest_on_plane(const Solid& plane, const Vector& point) {
  return {plane.axes[2], dot(point - plane.position, plane.axes[2])};
}

Nearest nearest_on_capsule(const Solid& capsule, const Vector& point) {
  const Segment core = core_of(capsule);
  return nearest_on_ball(core.at(closest_on(core, point)), capsule, point);
}

Nearest nearest_on_sphere(const Solid& sphere, const Vector& point) {
  return nearest_on_ball(sphere.position, sphere, point);
}

// One of the four above: that of A's shape.
using NearestOn = Nearest (*)(const Solid& a, const Vector& point);

Contact touch_ball(NearestOn nearest_on, const Solid& a, const Vector& centre, const Real& radius) {
  const Nearest nearest = nearest_on(a, centre);
  return {centre - nearest.distance * nearest.normal, centre - radius * nearest.normal, nearest.normal,
          nearest.distance - radius};
}

Manifold touch_sphere(NearestOn nearest_on, const Solid& a, const Solid& sphere) {
  return {.points = {touch_ball(nearest_on, a, sphere.position, sphere.body->radius)}};
}

// The part of a capsule's axis that lies along the other shape, and its closest point.
struct Interval {
  Real closest;
  Real from, to;  // none if from >= to
};

// Of axes that cross more steeply than this, the closest points move little in a step.
constexpr double steep_sine = 0.5;

// It ends where the axes have drawn a third of the two radii further apart.
Interval interval_along_capsule(const Solid& a, const Segment& core, const Real& radius) {
  const Segment other = core_of(a);
  const Real closest = closest_between(core, other)[0];
  const Real sine = norm(cross(core.axis, other.axis));
  if (sine >= steep_sine) return {closest, closest, closest};
  const Real first = closest_on(core, other.at(-other.half_length));
  const Real second = closest_on(core, other.at(other.half_length));
  Interval interval{closest, std::min(first, second), std::max(first, second)};
  if (sine == 0) return interval;
  const Real reach = (a.body->radius + radius) / (3 * sine);
  interval.from = std::max(interval.from, closest - reach);
  interval.to = std::min(interval.to, closest + reach);
  return interval;
}

Interval interval_along_box(const Solid& box, const Segment& core) {
  const Vector half_extents = exact(box.body->half_extents);
  const Segment local{to_body(box.axes, core.centre - box.position), to_body(box.axes, core.axis),
                      core.half_length};
  Interval interval{closest_to_box(local, half_extents), -core.half_length, core.half_length};
  const Vector normal = to_body(box.axes, nearest_on_box(box, core.at(interval.closest)).normal);
  for (int axis = 0; axis < 3; ++axis) {
    // The interval ends where it runs off the box, which it does not across an edge that it lies along.
    if (4 * abs(normal[axis]) >= abs(local.axis[axis])) continue;
    const Real middle = -local.centre[axis] / local.axis[axis];
    const Real half = half_extents[axis] / abs(local.axis[axis]);
    interval.from = std::max(interval.from, middle - half);
    interval.to = std::min(interval.to, middle + half);
  }
  return interval;
}

// The two ends of the interval hold a capsule that lies flat. A closest point that is deeper than both
// joins them, and replaces an end within one radius of it.
Manifold touch_along(NearestOn nearest_on, const Solid& a, const Segment& core, const Real& radius,
                     const Interval& interval) {
  const Real negligible = 1e-9 * radius;
  const auto ball_at = [&](const Real& t) { return touch_ball(nearest_on, a, core.at(t), radius); };
  const Contact closest = ball_at(interval.closest);
  if (interval.to - interval.from <= negligible) return {.points = {closest}};
  Manifold manifold{.points = {ball_at(interval.from), ball_at(interval.to)}};
  if (closest.gap >= std::min(manifold.points[0].gap, manifold.points[1].gap) - negligible) return manifold;
  const std::array apart{abs(interval.closest - interval.from), abs(interval.closest - interval.to)};
  const std::size_t nearer = apart[0] < apart[1] ? 0 : 1;
  if (apart[nearer] < radius) {
    manifold.points[nearer] = closest;
  } else {
    manifold.points.push_back(closest);
  }
  return manifold;
}

// Whether both ends, and so all points between them, are nearest to the inside of the same face.
bool is_over_one_face(const Solid& box, const Segment& core) {
  const Vector first = nearest_on_box(box, core.at(-core.half_length)).normal;
  const Vector second = nearest_on_box(box, core.at(core.half_length)).normal;
  return std::any_of(box.axes.begin(), box.axes.end(),
                     [&](const Vector& axis) { return abs(dot(first + second, axis)) > 2 - 1e-12; });
}

}  // namespace

Manifold collide_plane_sphere(const Solid& plane, const Solid& sphere, double /*reach*/) {
  return touch_sphere(nearest_on_plane, plane, sphere);
}

Manifold collide_box_sphere(const Solid& box, const Solid& sphere, double /*reach*/) {
  return touch_sphere(nearest_on_box, box, sphere);
}

Manifold collide_capsule_sphere(const Solid& capsule, const Solid& sphere, double /*reach*/) {
  return touch_sphere(nearest_on_capsule, capsule, sphere);
}

Manifold collide_spheres(const Solid& a, const Solid& b, double /*reach*/) {
  return touch_sphere(nearest_on_sphere, a, b);
}

Manifold collide_plane_capsule(const Solid& plane, const Solid& capsule, double /*reach*/) {
  const Segment core = core_of(capsule);
  return touch_along(nearest_on_plane, plane, core, capsule.body->radius,
                     {core.half_length, -core.half_length, core.half_length});
}

Manifold collide_box_capsule(const Solid& box, const Solid& capsule, double /*reach*/) {
  const Segment core = core_of(capsule);
  Manifold manifold =
      touch_along(nearest_on_box, box, core, capsule.body->radius, interval_along_box(box, core));
  manifold.ambiguous = !is_over_one_face(box, core);
  return manifold;
}

Manifold collide_capsules(const Solid& a, const Solid& b, double /*reach*/) {
  const Segment core = core_of(b);
  const Real radius = b.body->radius;
  Manifold manifold =
      touch_along(nearest_on_capsule, a, core, radius, interval_along_capsule(a, core, radius));
  // Engines agree on the one point between capsules only if they cross steeply.
  manifold.ambiguous = norm(cross(core.axis, a.axes[2])) < steep_sine;
  return manifold;
}

}  // namespace slipcheck::reference
