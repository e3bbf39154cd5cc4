#include "properties/measure/footing.hpp"

#include <algorithm>

#include "properties/measure/geometry.hpp"

namespace slipcheck {
namespace {

// Fills in the face on which a box lies, or returns false if it lies on none or friction could tip it.
bool read_face(const Body& box, double friction, Footing& footing) {
  const Vec3 up = rotate(inverse(box.start.orientation), footing.normal);
  std::size_t sides = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (!is_negligible(up[axis], 1)) continue;
    if (!is_safe_from_tipping(friction, footing.height, box.half_extents[axis], footing.settling))
      return false;
    footing.tipping_margin =
        std::min(footing.tipping_margin, 1 - friction * footing.height / box.half_extents[axis]);
    footing.face.at(sides++)[axis] = box.half_extents[axis];
  }
  const Vec3& spin = box.start.angular_velocity;
  return sides == 2 && is_negligible(norm(tangential(spin, footing.normal)), norm(spin));
}

}  // namespace

std::optional<Footing> read_footing(const Encounter& encounter) {
  const Body& body = encounter.body();
  const Body& floor = encounter.support();
  if (!encounter.on_floor() || !has_steady_forces(encounter.scene) || encounter.restitution > 0)
    return std::nullopt;
  Footing footing;
  footing.normal = rotate(floor.start.orientation, unit_z);
  footing.pressing = -dot(encounter.pull(0), footing.normal);
  footing.sideways = tangential(encounter.pull(0), footing.normal);
  footing.velocity = body.start.velocity - floor.start.velocity;
  footing.height = extent_along(body, body.start.orientation, footing.normal);
  footing.slip = footing.velocity - footing.height * cross(body.start.angular_velocity, footing.normal);
  footing.spin = dot(body.start.angular_velocity, footing.normal);
  if (is_negligible(footing.spin * footing.height, encounter.sizes.speed)) footing.spin = 0;
  const double fall = footing.pressing * encounter.dt() * encounter.dt();
  footing.settling = (1 + encounter.friction) * fall;
  const bool touches = std::abs(gap_between(floor, floor.start, body, body.start)) < fall / 4 &&
                       is_negligible(dot(footing.velocity, footing.normal), encounter.sizes.speed);
  const bool shape_fits = body.shape == Shape::box ? read_face(body, encounter.friction, footing)
                                                   : encounter.is_ball() && is_isotropic(body);
  return touches && shape_fits ? std::optional(footing) : std::nullopt;
}

double unrest(const Encounter& encounter, const Footing& footing) {
  double fastest = 0;
  for (int frame = 0; frame <= encounter.steps(); ++frame) {
    const BodyState& state = encounter.state(frame);
    const double rising = dot(state.velocity - encounter.support().start.velocity, footing.normal);
    fastest = std::max(fastest, std::abs(rising) + footing.corner_radius() * norm(state.angular_velocity));
  }
  return fastest;
}

Vec3 slip_below_centre(const Encounter& encounter, const Footing& footing, int frame) {
  const BodyState& state = encounter.state(frame);
  const Vec3 below = state.position - footing.height * footing.normal;
  return tangential(point_velocity(state, below) - encounter.support().start.velocity, footing.normal);
}

ImpulseRate rate_per_normal_impulse(const Encounter& encounter, int steps,
                                    const std::function<double(const Exchange&)>& effect) {
  double x = 0, y = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
  for (int step = 1; step < steps; ++step) {
    x += encounter.exchanges[step].normal;
    y += effect(encounter.exchanges[step]);
    sum_x += x;
    sum_y += y;
    sum_xx += x * x;
    sum_xy += x * y;
  }
  const double variance = steps * sum_xx - sum_x * sum_x;
  return {variance > 0 ? (steps * sum_xy - sum_x * sum_y) / variance : 0, x};
}

}  // namespace slipcheck
