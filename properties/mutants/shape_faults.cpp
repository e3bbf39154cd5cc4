// Faults in cylinders, hulls, compounds and surfaces.

#include <algorithm>
#include <numbers>

#include "properties/mutants/fault.hpp"
#include "scene/shapes/moments.hpp"
#include "scene/shapes/surface.hpp"
#include "scene/validate.hpp"

namespace slipcheck::mutants {
namespace {

using solver::widen;

// The first triangle that the line through `point` along `normal` meets, all in the surface's frame, or -1.
int triangle_at(const Surface& surface, const Vec3& point, const Vec3& normal) {
  for (int index = 0; index < std::ssize(surface.triangles); ++index) {
    const Triangle& corners = surface.triangles[index];
    int left = 0;
    for (int i = 0; i < 3; ++i) {
      const Vec3& from = surface.points[corners[i]];
      left += dot(cross(surface.points[corners[(i + 1) % 3]] - from, point - from), normal) >= 0 ? 1 : 0;
    }
    if (left % 3 == 0) return index;
  }
  return -1;
}

// Where a point is about to pass to another triangle, that one's edge leans the normal against the motion.
void catch_on_inner_edges(const Step& step) {
  constexpr double lean = 0.1;  // rad
  for (Contact* contact : step.contacts()) {
    const RigidBody& support = contact->moves[0] ? step.b(*contact) : step.a(*contact);
    const Body& given = step.source(support);
    if (given.shape != Shape::mesh && given.shape != Shape::heightfield) continue;
    const Surface surface = surface_of(given);
    const Vec3 normal = widen(contact->pair.normal);
    const Vec3 relative = step.b(*contact).velocity.linear - step.a(*contact).velocity.linear;
    const Vec3 along = relative - dot(relative, normal) * normal;
    const auto triangle_under = [&](const Vec3& point) {
      const Quat back = inverse(support.orientation);
      return triangle_at(surface, rotate(back, point - support.collider.position), rotate(back, normal));
    };
    for (int i = 0; i < contact->count; ++i) {
      const Vec3 point = step.b(*contact).collider.position + widen(contact->points[i].arm);
      const int now = triangle_under(point);
      const int next = triangle_under(point + (contact->moves[0] ? -1 : 1) * step.world().dt * along);
      if (now == next || now < 0 || next < 0) continue;
      contact->pair.normal = solver::narrow<float>(direction(normal - lean * direction(along)));
      break;
    }
  }
}

// The way from a point of a cap's rim to the nearest corner of an octagon that has one towards the world's x.
Vec3 shift_to_octagon(const Vec3& radial, const Vec3& axis) {
  constexpr double sector = std::numbers::pi / 4;
  const Vec3 fixed = std::abs(axis.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
  const double angle = std::atan2(dot(cross(fixed, radial), axis), dot(fixed, radial));
  return rotate(rotation(-std::remainder(angle, sector) * axis), radial) - radial;
}

void tie_rims_to_the_world(const Step& step) {
  for (Contact* contact : step.contacts()) {
    const bool is_b = step.source(step.b(*contact)).shape == Shape::cylinder;
    const RigidBody& cylinder = is_b ? step.b(*contact) : step.a(*contact);
    const Body& given = step.source(cylinder);
    const Vec3 normal = widen(contact->pair.normal);
    const Vec3 axis = rotate(cylinder.orientation, {0, 0, 1});
    if (given.shape != Shape::cylinder || std::abs(dot(axis, normal)) < std::sqrt(0.5)) continue;
    for (int i = 0; i < contact->count; ++i) {
      auto& point = contact->points[i];
      const Vec3 arm = widen(point.arm) + (is_b ? Vec3{} : widen(contact->pair.offset) - point.gap * normal);
      const Vec3 radial = arm - dot(arm, axis) * axis;
      if (norm(radial) < 0.99 * given.radius) continue;
      const Vec3 shift = shift_to_octagon(radial, axis);
      const double rise = dot(shift, normal);
      point.arm = solver::narrow<float>(widen(point.arm) + (is_b ? shift : shift - rise * normal));
      point.gap += static_cast<float>(is_b ? rise : -rise);
    }
    solver::aim_at_gaps(*contact, step.a(*contact), step.b(*contact), step.world().dt);
  }
}

void centre_compounds(Scene& scene) {
  for (Body& body : scene.bodies) {
    if (body.shape != Shape::compound || body.motion != Motion::dynamic) continue;
    const Vec3 centroid = moments_of(body).centroid();
    for (Part& part : body.parts) part.position -= centroid;
  }
}

void drop_last_hull_points(Scene& scene) {
  for (Body& body : scene.bodies) {
    if (body.shape != Shape::hull) continue;
    const Vec3 last = body.points.back();
    body.points.pop_back();
    if (find_fault(scene)) body.points.push_back(last);
  }
}

constexpr std::array shape_table{
    Fault{.name = "inner-edge-catch",
          .about = "the edge between two triangles of a surface leans the normal against a passing body",
          .detected = catch_on_inner_edges},
    Fault{.name = "rim-on-world-axes",
          .about = "a cylinder's rim touches at the corners of an octagon that is tied to the world's axes",
          .detected = tie_rims_to_the_world},
    Fault{.name = "centre-of-mass-ignored",
          .about = "a compound's parts are moved so that their centroid is at the body's position",
          .scene = centre_compounds},
    Fault{
        .name = "hull-point-dropped", .about = "a hull lacks its last point", .scene = drop_last_hull_points},
};

}  // namespace

std::span<const Fault> shape_faults() { return shape_table; }

}  // namespace slipcheck::mutants
