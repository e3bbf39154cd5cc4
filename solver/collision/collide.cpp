#include "solver/collision/collide.hpp"

#include "solver/collision/closest.hpp"
#include "solver/collision/face.hpp"

namespace slipcheck::solver {
namespace {

void collide_plane(const Collider& plane, const Collider& b, double margin, Touch& touch) {
  const Vec3& normal = plane.axes[2];
  const double height = dot(b.position - plane.position, normal);
  const auto add = [&](const Vec3& core_point, int feature) {
    touch.add_within(margin,
                     {core_point - b.radius * normal, height + dot(core_point, normal) - b.radius, feature});
  };
  touch.normal = normal;
  if (b.shape == Shape::box) {
    const Face face = incident_face(b, normal);
    int feature = 4 * face.id;
    for (const Vec3& corner : face.corners()) add(corner, feature++);
  } else if (b.core.z > 0) {
    add(-b.core.z * b.axes[2], 0);
    add(b.core.z * b.axes[2], 1);
  } else {
    add({}, 0);
  }
}

// How `point`, measured from the centre of `a`, lies to the core of `a`.
Separation separation_from_core(const Collider& a, const Vec3& point) {
  if (a.shape == Shape::sphere) return separation_along(point, {0, 0, 1});
  const Vec3 local = to_local(a.axes, point);
  const Separation found = a.shape == Shape::box
                               ? separation_from_box(local, a.core)
                               : separation_along(local - clamp_to_box(local, a.core), {1, 0, 0});
  return {to_world(a.axes, found.normal), found.distance};
}

void collide_sphere(const Collider& a, const Collider& sphere, double margin, Touch& touch) {
  const Separation found = separation_from_core(a, sphere.position - a.position);
  touch.normal = found.normal;
  touch.add_within(margin, {-sphere.radius * found.normal, found.distance - a.radius - sphere.radius, 0});
}

}  // namespace

void collide(const Collider& a, const Collider& b, double margin, Touch& touch) {
  touch.count = 0;
  if (a.shape == Shape::plane) {
    collide_plane(a, b, margin, touch);
  } else if (b.shape == Shape::sphere) {
    collide_sphere(a, b, margin, touch);
  } else if (b.shape == Shape::box) {
    collide_boxes(a, b, margin, touch);
  } else if (a.shape == Shape::box) {
    collide_box_capsule(a, b, margin, touch);
  } else {
    collide_capsules(a, b, margin, touch);
  }
}

}  // namespace slipcheck::solver
