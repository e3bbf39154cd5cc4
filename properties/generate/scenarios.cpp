#include "properties/generate/scenarios.hpp"

#include <algorithm>

#include "properties/measure/faces.hpp"
#include "properties/measure/geometry.hpp"
#include "properties/measure/mechanics.hpp"

namespace slipcheck {
namespace {

// How far the body's lowest point is under the next, with `up` in its own frame.
double lead_of_lowest(const Body& body, const Vec3& up) {
  std::vector<Vec3> points = low_points(body, {}, up);
  std::ranges::sort(points, {}, [&](const Vec3& point) { return dot(point, up); });
  return dot(points.at(1) - points.at(0), up);
}

// The arm at which friction brakes the spin of a flat body. A ball has none, and its radius sets the scale.
double braking_arm(const Body& body) {
  switch (body.shape) {
    case Shape::box:
      return std::hypot(body.half_extents.x, body.half_extents.y);
    case Shape::sphere:
      return body.radius;
    case Shape::cylinder:
    case Shape::hull:
    case Shape::compound:
      return foot_of(body, unit_z).value_or(Foot{}).radius;
    case Shape::capsule:
    case Shape::mesh:
    case Shape::heightfield:
    case Shape::plane:
      break;
  }
  unknown_shape(body.shape);
}

}  // namespace

void aim(Draw& draw, TwoBodyScene& draft, const Vec3& velocity, int steps_after) {
  World& world = draft.world();
  const double travel = -velocity.z * world.dt;
  const double whole_steps = draw.index(4);
  const double anywhere = travel * (whole_steps + draw.uniform(0.001, 1));
  constexpr int longest_lead = 12;
  const double at_margin =
      world.speculative_distance < longest_lead * travel ? world.speculative_distance : anywhere;
  const double gap =
      draw.one_of({anywhere, anywhere, anywhere, anywhere, anywhere, anywhere, 0.0, at_margin});
  set_gap(draft, 0);
  draft.start().position -= gap / -velocity.z * velocity;
  draft.start().velocity = velocity;
  world.steps = static_cast<int>(gap / travel) + 1 + steps_after;
}

void stand_on_corner(Draw& draw, TwoBodyScene& draft) {
  Vec3 up = direction({draw.uniform(1, 0.3), draw.uniform(1, 0.3), draw.uniform(1, 0.3)});
  if (const Body& body = draft.body(); body.shape == Shape::hull || body.shape == Shape::compound) {
    const std::array ways{up, -up, Vec3{-up.x, up.y, up.z}, Vec3{up.x, -up.y, up.z}, Vec3{up.x, up.y, -up.z}};
    up = std::ranges::max(ways, {}, [&](const Vec3& way) { return lead_of_lowest(body, way); });
  }
  draft.start().orientation = upright(up, draw_heading(draw));
}

void throw_at_support(Draw& draw, const EngineInfo& engine, TwoBodyScene& draft) {
  World& world = draft.world();
  world.restitution = draw_restitution(draw, engine);
  world.spinning_friction = draw_spinning_friction(draw, engine, draft.size());
  world.rolling_friction = draw_rolling_friction(draw, engine, draft.size());
  if (draw.chance(0.4)) world.gravity = {};
  draft.start().orientation = draw.orientation();
  const double speed = draw_speed(draw, draft.size(), world.dt);
  const double slant = draw.scale(0.02, 8, 1);
  const Vec3 velocity = speed * direction(slant * draw_heading(draw) - unit_z);
  const Vec3 axis = draw.unit_vector();
  const double spin = draw.uniform(0, 1.5) * speed / outer_radius(draft.body());
  if (draw.chance(0.6)) draft.start().angular_velocity = spin * axis;
  aim(draw, draft, velocity, 3 + draw.index(12));
}

std::optional<Trial> draw_frictionless_throw(Draw& draw, const EngineInfo& engine) {
  std::optional<TwoBodyScene> draft = draw_two_body_scene(draw, engine, every_solid, Supports::floors);
  if (!draft) return std::nullopt;
  throw_at_support(draw, engine, *draft);
  draft->world().friction = 0;
  return finish(draw, engine, std::move(*draft));
}

void drop_ball(Draw& draw, const EngineInfo& engine, TwoBodyScene& draft) {
  World& world = draft.world();
  Body& ball = draft.body();
  make_isotropic(ball);
  world.friction = draw_friction(draw, 0.02);
  world.restitution = draw_restitution(draw, engine);
  const double kick = draft.pressing() * world.dt;
  const double fastest = 0.3 * ball.radius / world.dt;
  const double fall_steps = std::min(draw.uniform(3.3, 12), fastest / kick);
  const double threshold = kick * draw.uniform(1, 4);
  world.restitution_threshold = draw.chance(0.5) ? threshold : 0;
  const bool falls = !draw.chance(0.15);
  set_gap(draft, falls ? kick * world.dt * fall_steps * fall_steps / 2 : 0);

  const double slip = std::min(draw.scale(1, 20, 10) * world.friction * kick * slip_gain(ball), fastest);
  const Vec3 heading = draw_heading(draw);
  const Vec3 axis = draw.unit_vector();
  const double spin_share = draw.uniform(0, 1);
  const double share = draw.chance(0.6) ? spin_share : 0;
  ball.start.velocity = (1 - share) * slip * heading;
  ball.start.angular_velocity = share * slip / ball.radius * axis;
  ball.start.orientation = draw.orientation();
  world.steps = static_cast<int>(3 * fall_steps) + 50;
}

void resolve_rolling(TwoBodyScene& draft, double acceleration, double steps) {
  if (draft.body().shape != Shape::sphere) return;
  draft.world().dt = std::min(draft.world().dt, std::sqrt(0.5 * draft.size() / (acceleration * steps)));
}

void slide(Draw& draw, TwoBodyScene& draft, double steps_to_stop) {
  resolve_rolling(draft, 4 * draft.world().friction * draft.pressing(), steps_to_stop);
  lay_flat(draw, draft);
  const double braking = draft.world().friction * draft.pressing() * slip_gain(draft.body());
  draft.start().velocity = steps_to_stop * draft.world().dt * braking * draw_heading(draw);
}

void spin_in_place(Draw& draw, TwoBodyScene& draft, double steps_to_stop) {
  lay_flat(draw, draft, Footing::even);
  const Body& body = draft.body();
  const World& world = draft.world();
  const double arm = braking_arm(body);
  const double braking =
      (world.friction * arm + world.spinning_friction) * draft.pressing() * body.mass / body.inertia.z;
  const double spin = std::min(steps_to_stop * world.dt * braking, 0.2 / world.dt);
  draft.start().angular_velocity = {0, 0, draw.chance(0.5) ? -spin : spin};
}

}  // namespace slipcheck
