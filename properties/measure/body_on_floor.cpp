#include "properties/measure/body_on_floor.hpp"

#include <algorithm>

#include "properties/measure/geometry.hpp"
#include "scene/shapes/polyhedron.hpp"

namespace slipcheck {
namespace {

// Fills in the face on which a box lies, or returns false if it lies on none or friction could tip it.
bool read_face(const Body& box, double friction, BodyOnFloor& setup) {
  const Vec3 up = rotate(inverse(box.start.orientation), setup.normal);
  std::size_t sides = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (!is_negligible(up[axis], 1)) continue;
    if (!is_safe_from_tipping(friction, setup.height, box.half_extents[axis], setup.settling)) return false;
    setup.tipping_margin =
        std::min(setup.tipping_margin, 1 - friction * setup.height / box.half_extents[axis]);
    setup.face.at(sides++)[axis] = box.half_extents[axis];
  }
  const Vec3& spin = box.start.angular_velocity;
  return sides == 2 && is_negligible(norm(tangential(spin, setup.normal)), norm(spin));
}

// The same for a body of another shape.
bool read_foot(const Body& body, double friction, BodyOnFloor& setup) {
  const double half_width = setup.foot.half_width;
  if (half_width == 0 || !is_safe_from_tipping(friction, setup.height, half_width, setup.settling))
    return false;
  setup.tipping_margin = 1 - friction * setup.height / half_width;
  const Vec3& spin = body.start.angular_velocity;
  return is_negligible(norm(tangential(spin, setup.normal)), norm(spin));
}

bool lies_flat(const Body& body, double friction, BodyOnFloor& setup) {
  setup.foot = foot_of(body, setup.normal).value_or(Foot{});
  switch (body.shape) {
    case Shape::box:
      return read_face(body, friction, setup);
    case Shape::cylinder:
    case Shape::hull:
    case Shape::compound:
      return read_foot(body, friction, setup);
    case Shape::sphere:
      return is_isotropic(body);
    case Shape::capsule:
    case Shape::mesh:
    case Shape::heightfield:
    case Shape::plane:
      return false;
  }
  unknown_shape(body.shape);
}

}  // namespace

std::optional<BodyOnFloor> read_body_on_floor(const ContactHistory& history) {
  const Body& body = history.body();
  const Body& floor = history.support();
  if (!history.on_floor() || !has_steady_forces(history.scene) || history.restitution > 0 ||
      history.scene.world.rolling_friction > 0)
    return std::nullopt;
  BodyOnFloor setup;
  setup.normal = rotate(floor.start.orientation, unit_z);
  setup.pressing = -dot(history.pull(0), setup.normal);
  setup.sideways = tangential(history.pull(0), setup.normal);
  setup.velocity = body.start.velocity - floor.start.velocity;
  setup.height = extent_along(body, body.start.orientation, -setup.normal);
  setup.slip = setup.velocity - setup.height * cross(body.start.angular_velocity, setup.normal);
  setup.spin = dot(body.start.angular_velocity, setup.normal);
  if (is_negligible(setup.spin * setup.height, history.sizes.speed)) setup.spin = 0;
  const double fall = setup.pressing * history.dt() * history.dt();
  setup.settling = (1 + history.friction) * fall;
  // A chosen threshold: a gap or overlap well under one step's fall counts as touching.
  const bool is_touching = std::abs(gap_between(floor, floor.start, body, body.start)) < fall / 4 &&
                           is_negligible(dot(setup.velocity, setup.normal), history.sizes.speed);
  const bool shape_fits = lies_flat(body, history.friction, setup);
  return is_touching && shape_fits ? std::optional(setup) : std::nullopt;
}

double BodyOnFloor::rocking(const Quat& orientation) const {
  const Vec3 up = rotate(inverse(orientation), normal);
  if (face[0] != Vec3{}) return 2 * (std::abs(dot(up, face[0])) + std::abs(dot(up, face[1])));
  return support_of(foot.corners, up) + support_of(foot.corners, -up);
}

bool has_one_braking_arm(const ContactHistory& history, const BodyOnFloor& setup) {
  if (history.is_ball()) return true;
  return (history.body().shape == Shape::box || setup.foot.is_even) && !has_several_pieces(history.support());
}

double settling_speed(const ContactHistory& history, const BodyOnFloor& setup) {
  double fastest = 0;
  for (int frame = 0; frame <= history.steps(); ++frame) {
    const BodyState& state = history.state(frame);
    const double rising = dot(state.velocity - history.support().start.velocity, setup.normal);
    fastest = std::max(fastest, std::abs(rising) + setup.corner_radius() * norm(state.angular_velocity));
  }
  return fastest;
}

Vec3 slip_below_centre(const ContactHistory& history, const BodyOnFloor& setup, int frame) {
  const BodyState& state = history.state(frame);
  const Vec3 below = state.position - setup.height * setup.normal;
  return tangential(point_velocity(state, below) - history.support().start.velocity, setup.normal);
}

ImpulseRate rate_per_normal_impulse(const ContactHistory& history, int steps,
                                    const std::function<double(const StepImpulse&)>& effect) {
  double x = 0, y = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
  for (int step = 1; step < steps; ++step) {
    x += history.impulses[step].normal;
    y += effect(history.impulses[step]);
    sum_x += x;
    sum_y += y;
    sum_xx += x * x;
    sum_xy += x * y;
  }
  const double variance = steps * sum_xx - sum_x * sum_x;
  return {variance > 0 ? (steps * sum_xy - sum_x * sum_y) / variance : 0, x};
}

void plot_rate_so_far(Comparisons& comparisons, Quantity quantity, const ContactHistory& history, int steps,
                      const std::function<double(const StepImpulse&)>& effect) {
  if (!comparisons.plots()) return;
  bool has_pushed = false;
  for (int frame = 2; frame < steps; ++frame) {
    has_pushed = has_pushed || history.impulses[frame - 1].pushes();
    if (has_pushed) comparisons.plot(quantity, frame, rate_per_normal_impulse(history, frame, effect).slope);
  }
}

bool is_level(const Body& body, const Vec3& up) {
  const Vec3 local = rotate(inverse(body.start.orientation), up);
  switch (body.shape) {
    case Shape::cylinder:
    case Shape::hull:
    case Shape::compound:
      if (lies_on_side(body, up) || (is_dynamic(body) && foot_of(body, up))) return true;
      [[fallthrough]];
    case Shape::mesh:
    case Shape::heightfield:
      return !is_dynamic(body) && flat_top(body) && is_negligible(norm(local - unit_z), 1);
    case Shape::box:
    case Shape::plane:
      return is_negligible(std::abs(local.x) + std::abs(local.y) + std::abs(local.z) - 1, 1);
    case Shape::capsule:
      return is_negligible(local.z, 1);
    case Shape::sphere:
      return true;
  }
  unknown_shape(body.shape);
}

bool lies_on_side(const Body& body, const Vec3& up) {
  return body.shape == Shape::capsule ||
         (body.shape == Shape::cylinder && is_negligible(dot(rotate(body.start.orientation, unit_z), up), 1));
}

double tilt_since_start(const Body& body, const BodyState& state, const Vec3& up) {
  if (body.shape == Shape::sphere) return 0;
  if (lies_on_side(body, up)) return std::abs(dot(rotate(state.orientation, unit_z), up));
  return norm(cross(rotate(state.orientation * inverse(body.start.orientation), up), up));
}

}  // namespace slipcheck
