#include "solver/collision/collide.hpp"

#include "slipcheck/error.hpp"
#include "solver/collision/closest.hpp"
#include "solver/collision/face.hpp"

namespace slipcheck::solver {
namespace {

// Adds the point of b's surface that lies under `core_point`, which is measured from b's centre.
inline void add_over_plane(const Collider& plane, const Collider& b, const Vec3& core_point, int feature,
                           double margin, ContactSet& contacts) {
  const Vec3& normal = plane.axes[2];
  const double height = dot(b.position - plane.position, normal);
  contacts.normal = normal;
  contacts.add_within(margin,
                      {core_point - b.radius * normal, height + dot(core_point, normal) - b.radius, feature});
}

void collide_plane_box(const Collider& plane, const Collider& box, double margin, ContactSet& contacts) {
  const Face face = incident_face(box, plane.axes[2]);
  int feature = 4 * face.id;
  for (const Vec3& corner : face.corners()) add_over_plane(plane, box, corner, feature++, margin, contacts);
}

void collide_plane_sphere(const Collider& plane, const Collider& sphere, double margin,
                          ContactSet& contacts) {
  add_over_plane(plane, sphere, {}, 0, margin, contacts);
}

void collide_plane_capsule(const Collider& plane, const Collider& capsule, double margin,
                           ContactSet& contacts) {
  // A half length can round to zero in float.
  if (capsule.core.z == 0) return collide_plane_sphere(plane, capsule, margin, contacts);
  add_over_plane(plane, capsule, -capsule.core.z * capsule.axes[2], 0, margin, contacts);
  add_over_plane(plane, capsule, capsule.core.z * capsule.axes[2], 1, margin, contacts);
}

// `centre` is how the sphere's centre lies to the core of `a`, in the world frame.
inline void add_sphere(const Collider& a, const Collider& sphere, const Separation& centre, double margin,
                       ContactSet& contacts) {
  contacts.normal = centre.normal;
  contacts.add_within(margin,
                      {-sphere.radius * centre.normal, centre.distance - a.radius - sphere.radius, 0});
}

void collide_box_sphere(const Collider& box, const Collider& sphere, double margin, ContactSet& contacts) {
  const Separation found = separation_from_box(to_local(box.axes, sphere.position - box.position), box.core);
  add_sphere(box, sphere, {to_world(box.axes, found.normal), found.distance}, margin, contacts);
}

void collide_capsule_sphere(const Collider& capsule, const Collider& sphere, double margin,
                            ContactSet& contacts) {
  const Vec3 local = to_local(capsule.axes, sphere.position - capsule.position);
  const Separation found = separation_along(local - clamp_to_box(local, capsule.core), {1, 0, 0});
  add_sphere(capsule, sphere, {to_world(capsule.axes, found.normal), found.distance}, margin, contacts);
}

void collide_spheres(const Collider& a, const Collider& b, double margin, ContactSet& contacts) {
  add_sphere(a, b, separation_along(b.position - a.position, {0, 0, 1}), margin, contacts);
}

// What is not solid comes first.
constexpr std::array shapes_by_rank{Shape::plane,    Shape::heightfield, Shape::mesh,
                                    Shape::box,      Shape::capsule,     Shape::sphere,
                                    Shape::cylinder, Shape::hull,        Shape::compound};

constexpr std::array pair_table{
    ShapePair{Shape::plane, Shape::box, collide_plane_box},
    ShapePair{Shape::plane, Shape::capsule, collide_plane_capsule},
    ShapePair{Shape::plane, Shape::sphere, collide_plane_sphere},
    ShapePair{Shape::box, Shape::box, collide_boxes},
    ShapePair{Shape::box, Shape::capsule, collide_box_capsule},
    ShapePair{Shape::box, Shape::sphere, collide_box_sphere},
    ShapePair{Shape::capsule, Shape::capsule, collide_capsules},
    ShapePair{Shape::capsule, Shape::sphere, collide_capsule_sphere},
    ShapePair{Shape::sphere, Shape::sphere, collide_spheres},
};

constexpr bool has_every_pair() {
  for (auto a = shapes_by_rank.begin(); a != shapes_by_rank.end(); ++a) {
    for (auto b = a; b != shapes_by_rank.end(); ++b) {
      const auto is_theirs = [&](const ShapePair& pair) { return pair.a == *a && pair.b == *b; };
      if (is_primitive(*a) && is_primitive(*b) && is_bounded(*b) &&
          std::ranges::count_if(pair_table, is_theirs) != 1)
        return false;
    }
  }
  return true;
}
static_assert(has_every_pair(), "the table needs each pair of primitives once, with the lower rank first");

// The table, indexed by the values of the two shapes.
constexpr auto dispatch = [] {
  std::array<std::array<CollideFunction, shapes_by_rank.size()>, shapes_by_rank.size()> functions{};
  for (const ShapePair& pair : pair_table) {
    functions.at(static_cast<std::size_t>(pair.a)).at(static_cast<std::size_t>(pair.b)) = pair.collide;
  }
  return functions;
}();

}  // namespace

std::span<const ShapePair> shape_pairs() { return pair_table; }

std::span<const Shape> colliding_shapes() { return shapes_by_rank; }

int collision_rank(Shape shape) {
  const auto found = std::ranges::find(shapes_by_rank, shape);
  if (found == shapes_by_rank.end()) throw InputError("the float solver has no collision for a body's shape");
  return static_cast<int>(found - shapes_by_rank.begin());
}

void collide(const Collider& a, const Collider& b, double margin, ContactSet& contacts) {
  contacts.count = 0;
  dispatch[static_cast<std::size_t>(a.shape)][static_cast<std::size_t>(b.shape)](a, b, margin, contacts);
}

void collide_on_face(const Collider& box, const Vec3& outward, const Collider& b, double margin,
                     ContactSet& contacts) {
  contacts.count = 0;
  (b.shape == Shape::box ? collide_box_on_face : collide_round_on_face)(box, outward, b, margin, contacts);
}

}  // namespace slipcheck::solver
