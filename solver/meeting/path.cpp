// A meeting is found by conservative advancement: bodies that a plane separates by d cannot meet before
// their speed towards it has covered d. The last advance goes a little too far, and so brackets the time.

#include "solver/meeting/path.hpp"

#include "solver/collision/collide.hpp"
#include "solver/collision/tolerance.hpp"

namespace slipcheck::solver {
namespace {

// How a pair lies at one time.
struct Sample {
  double time = 0;
  Vec3 normal;
  double gap = 0;         // m: of the nearest point that `collide` gives
  double separation = 0;  // m: of the whole shapes along the normal, which is no more
};

Sample sample_at(const RigidBody& a, const RigidBody& b, double time) {
  const Collider first = collider_at(a, time);
  const Collider second = collider_at(b, time);
  ContactSet contacts;
  collide(first, second, HUGE_VAL, contacts);
  const Vec3& normal = contacts.normal;
  const double separation = dot(second.position - first.position, normal) - extent_along(first, normal) -
                            extent_along(second, normal);
  double gap = contacts.count > 0 ? HUGE_VAL : separation;
  for (int i = 0; i < contacts.count; ++i) gap = std::min(gap, contacts.points[i].gap);
  return {time, normal, gap, separation};
}

// m/s: how fast turning can carry the body's surface along `normal`, up to `arm` from its centre.
double swing_speed(const RigidBody& body, const Vec3& normal, double arm) {
  const Vec3& spin = body.velocity.angular;
  if (arm == 0 || spin == Vec3{}) return 0;
  const double tipping = norm(cross(spin, normal));
  if (body.collider.shape == Shape::box) return arm * tipping;
  // A capsule or a plane stays where it is when it turns about its own z axis.
  const double tilting = norm(cross(spin, body.collider.axes[2]));
  return arm * (is_bounded(body.collider.shape) ? std::min(tipping, tilting) : tilting);
}

// How long after `now`, up to `longest`, the other body surely stays `level` or more above a face of `owner`
// with the normal `outward`. The face's plane moves with it. Each corner's height over that differs from a
// straight line between two times T apart by at most K T² / 8, where K bounds its second derivative. So this
// takes far longer strides than the speed of turning allows, as for a box that tips on its edge.
double time_above_face(const RigidBody& owner, const Vec3& outward, const RigidBody& other, const Sample& now,
                       double level, double shortest, double longest) {
  // A ball's pose is not turned along its path.
  const double spin = owner.collider.shape == Shape::sphere ? 0 : norm(owner.velocity.angular);
  const double other_spin = norm(other.velocity.angular);
  const double speed = norm(other.velocity.linear - owner.velocity.linear) + other_spin * other.reach;
  const Collider start = collider_at(owner, now.time);
  const double distance =
      norm(collider_at(other, now.time).position - start.position) + other.reach + speed * longest;
  const double bend = spin * (spin * distance + 2 * speed) + other_spin * other_spin * other.reach;
  const Vec3 local = to_local(start.axes, outward);
  const double face = extent_along(start, outward);
  for (double span = longest; span > shortest; span /= 2) {
    const double floor = level + bend * span * span / 8;
    if (now.separation < floor) continue;
    const Collider moved = collider_at(owner, now.time + span);
    const Collider above = collider_at(other, now.time + span);
    const Vec3 normal = to_world(moved.axes, local);
    if (dot(above.position - moved.position, normal) - extent_along(above, normal) - face >= floor)
      return span;
  }
  return shortest;
}

// The time between two samples at which the gap is `level`, by the Illinois method. Where the gap jumps
// across the level, as when two boxes change their normal, it is the time just after that.
Meeting refine(const RigidBody& a, const RigidBody& b, Sample before, Sample after, double level,
               double size) {
  constexpr int most_iterations = 40;
  constexpr double close_enough = 1e-12;  // of the size
  double above = before.gap - level;
  double below = after.gap - level;
  int last_side = 0;
  for (int i = 0; i < most_iterations; ++i) {
    const double time = before.time + (after.time - before.time) * above / (above - below);
    if (!(time < after.time)) break;
    const Sample middle = sample_at(a, b, time);
    const double excess = middle.gap - level;
    if (std::abs(excess) <= close_enough * size) return {time, middle.normal};
    const int side = excess > 0 ? 1 : -1;
    (side > 0 ? before : after) = middle;
    (side > 0 ? above : below) = excess;
    if (side == last_side) (side > 0 ? below : above) /= 2;
    last_side = side;
  }
  return {after.time, after.normal};
}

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
  // A body that turns beside another is looked at this often at most, however long it is.
  constexpr double most_turning_samples = 1024;
  constexpr int most_samples = 8192;
  if (least_distance(a, b, search.from, search.to) > 0) return std::nullopt;
  const Tolerance tolerance = tolerance_of(a, b);
  const Vec3 velocity = b.velocity.linear - a.velocity.linear;
  const double arm_of_a = is_bounded(a.collider.shape)
                              ? a.reach
                              : norm(b.collider.position - a.collider.position) + b.reach +
                                    b.collider.radius +
                                    search.to * (norm(a.velocity.linear) + norm(b.velocity.linear));
  const double fastest =
      norm(velocity) + arm_of_a * norm(a.velocity.angular) + b.reach * norm(b.velocity.angular);
  if (search.held && fastest * (search.to - search.from) < search.sink * tolerance.size) return std::nullopt;
  Sample now = sample_at(a, b, search.from);
  const bool touches = search.held || now.gap <= tolerance.touch;
  const double level = touches ? std::min(now.gap, 0.0) - search.sink * tolerance.size : 0;
  for (int i = 0; i < most_samples; ++i) {
    const double closing = -dot(velocity, now.normal);
    const double swing = swing_speed(a, now.normal, arm_of_a) + swing_speed(b, now.normal, b.reach);
    const double clear = std::max(now.separation - level, 0.0);
    // Written so that a state that has overflowed meets nothing.
    if (!(clear < (closing + swing) * (search.to - now.time))) return std::nullopt;
    double advance = (clear + tolerance.touch) / (closing + swing);
    if (swing > 0) {
      const double by_turning =
          std::max(tolerance.slop / swing, (search.to - search.from) / most_turning_samples);
      const double by_moving = closing > 0 ? (clear + tolerance.touch) / closing : HUGE_VAL;
      advance = std::max(advance, std::min(by_turning, by_moving));
      const double rest = search.to - now.time;
      // Any plane gives a true bound. One of a face gives a good one.
      const bool of_a = is_face_normal(collider_at(a, now.time), now.normal);
      const double safe = time_above_face(of_a ? a : b, (of_a ? 1 : -1) * now.normal, of_a ? b : a, now,
                                          level, advance, rest);
      if (safe > advance && safe == rest) return std::nullopt;
      advance = safe;
    }
    const Sample next = sample_at(a, b, std::min(now.time + advance, search.to));
    if (next.gap < level) return refine(a, b, now, next, level, tolerance.size);
    now = next;
  }
  // The bodies have stayed about to meet all this way, so a solve here can do no harm.
  return Meeting{now.time, now.normal};
}

}  // namespace slipcheck::solver
