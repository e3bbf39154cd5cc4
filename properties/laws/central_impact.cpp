// A central impact: the normal at the contact passes through the body's centre, so (p − x) × n = 0. Without
// friction the impulse then has no torque, the body never turns, and whatever its shape it rebounds at
//
//   u' = e u    (m/s).
//
// The measure and the allowance are those of restitution.cpp. There a capsule or a corner strikes off centre,
// and the allowance's term for turning can be several percent. Here that term vanishes, so a fault of one
// percent in the restitution of one shape shows.

#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/laws/restitution.hpp"
#include "properties/measure/geometry.hpp"
#include "properties/measure/mechanics.hpp"

namespace slipcheck::laws::central_impact {
namespace {

// From the point that strikes to the centre, in the body frame.
Vec3 striking_direction(const Body& body) {
  switch (body.shape) {
    case Shape::box:
      return direction(body.half_extents);
    case Shape::capsule:
    case Shape::sphere:
      return unit_z;
    case Shape::cylinder:
    case Shape::hull:
    case Shape::compound:
      return -direction(furthest_point(body));
    case Shape::mesh:
    case Shape::heightfield:
    case Shape::plane:
      break;
  }
  unknown_shape(body.shape);
}

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<TwoBodyScene> draft =
      draw_two_body_scene(draw, engine,
                          {Shape::capsule, Shape::capsule, Shape::box, Shape::sphere, Shape::cylinder,
                           Shape::hull, Shape::compound},
                          Supports::floors);
  if (!draft || !engine.has_feature("restitution")) return std::nullopt;
  World& world = draft->world();
  world.gravity = {};
  world.friction = 0;
  world.restitution = draw_restitution(draw, engine);
  draft->start().orientation = upright(striking_direction(draft->body()), draw_heading(draw));
  // Slow enough that no other corner comes within a step's travel of the floor.
  const double speed = draw_speed(draw, draft->size(), world.dt) / 10;
  const double slant = std::max(0.0, draw.uniform(-1, 2));
  aim(draw, *draft, speed * direction(slant * draw_heading(draw) - unit_z), 5);
  return finish(draw, engine, std::move(*draft));
}

}  // namespace

Law law() {
  Law central = restitution::law();
  central.name = "central-impact";
  central.statement =
      "a body of any shape that strikes with its centre over the contact rebounds at e times its approach";
  central.conditions =
      "A body meets a floor with the point that is furthest from its centre, without friction, gravity or "
      "spin.";
  central.allowance = "That of restitution, whose share for turning is zero here.";
  central.generate = generate;
  central.symptom = "A head-on bounce is too fast or too slow";
  return central;
}

}  // namespace slipcheck::laws::central_impact
