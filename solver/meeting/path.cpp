#include "solver/meeting/path.hpp"

#include "solver/collision/collide.hpp"
#include "solver/collision/tolerance.hpp"
#include "solver/meeting/advancement.hpp"
#include "solver/meeting/piece_path.hpp"

namespace slipcheck::solver {
namespace {

struct MovingPrimitive {
  const RigidBody& body;

  Collider at(double time) const { return collider_at(body, time); }

  static Sample sample(const Collider& first, const Collider& second, double time) {
    ContactSet contacts;
    collide(first, second, HUGE_VAL, contacts);
    const Vec3& normal = contacts.normal;
    const double separation = dot(second.position - first.position, normal) - extent_along(first, normal) -
                              extent_along(second, normal);
    double gap = contacts.count > 0 ? HUGE_VAL : separation;
    for (int i = 0; i < contacts.count; ++i) gap = std::min(gap, contacts.points[i].gap);
    return {time, normal, gap, separation};
  }
  static bool has_face(const Collider& shape, const Vec3& outward) { return is_face_normal(shape, outward); }
};

}  // namespace

bool is_face_normal(const Collider& shape, const Vec3& normal) {
  if (shape.shape != Shape::box) return shape.shape == Shape::plane;
  return norm(cross(normal, shape.axes[dominant_axis(to_local(shape.axes, normal))])) < same_plane_angle;
}

Collider collider_at(const RigidBody& body, double time) {
  Collider collider = body.collider;
  const double span = time - body.clock;
  if (span == 0) return collider;
  collider.position += span * body.velocity.linear;
  if (collider.shape != Shape::sphere && body.velocity.angular != Vec3{})
    collider.axes = axes_of(rotation(span * body.velocity.angular) * body.orientation);
  return collider;
}

void advance_to(RigidBody& body, double time) {
  const double span = time - body.clock;
  displace<double>(body, span * body.velocity.linear, span * body.velocity.angular);
  body.clock = time;
}

double travel_until(const RigidBody& body, double time) {
  const double swing = body.reach > 0 ? body.reach * norm(body.velocity.angular) : 0;
  return (time - body.clock) * (norm(body.velocity.linear) + swing);
}

double least_distance(const RigidBody& a, const RigidBody& b, double from, double to) {
  if (!is_bounded(a.collider.shape)) return -HUGE_VAL;
  const Vec3 velocity = b.velocity.linear - a.velocity.linear;
  const Vec3 offset = b.collider.position - a.collider.position + (from - b.clock) * b.velocity.linear -
                      (from - a.clock) * a.velocity.linear;
  const double closing = -dot(offset, velocity);
  const double nearest = closing > 0 ? std::min(closing / dot(velocity, velocity), to - from) : 0;
  return norm(offset + nearest * velocity) - a.reach - a.collider.radius - b.reach - b.collider.radius;
}

std::optional<Meeting> first_meeting(const RigidBody& a, const RigidBody& b, const Search& search) {
  if (least_distance(a, b, search.from, search.to) > 0) return std::nullopt;
  if (search.by_pieces) return first_meeting_of_pieces(a, b, search);
  const Tolerance tolerance = tolerance_of(a, b);
  if (search.held &&
      fastest_closing(a, b, search.to) * (search.to - search.from) < search.sink * tolerance.size)
    return std::nullopt;
  const MovingPrimitive first{a};
  const MovingPrimitive second{b};
  const Sample now = sample_at(first, second, search.from);
  const bool touches = search.held || now.gap <= tolerance.touch;
  return advance_to_level(first, second, now,
                          touches ? std::min(now.gap, 0.0) - search.sink * tolerance.size : 0, search);
}

}  // namespace slipcheck::solver
