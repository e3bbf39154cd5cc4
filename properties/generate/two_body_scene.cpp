#include "properties/generate/two_body_scene.hpp"

#include <algorithm>
#include <limits>

#include <utility>
#include "properties/generate/ground.hpp"
#include "properties/measure/body_on_floor.hpp"
#include "properties/measure/geometry.hpp"
#include "properties/measure/mechanics.hpp"
#include "properties/measure/transform.hpp"
#include "scene/ranges.hpp"
#include "scene/shapes/shapes.hpp"

namespace slipcheck {
namespace {

struct ShapeChoice {
  Shape body;
  Shape support;
  Motion motion;
};

std::vector<ShapeChoice> shape_choices(const Draw& draw, const EngineInfo& engine,
                                       std::initializer_list<Shape> shapes, Supports supports) {
  std::vector<ShapeChoice> all;
  for (const Shape shape : shapes) {
    if (!allows(draw.ranges(), shape)) continue;
    const auto offer = [&](Shape support, Motion motion, int weight) {
      if (engine.has_pair(shape, support) && (motion != Motion::dynamic || allows(draw.ranges(), support)))
        all.insert(all.end(), weight, {shape, support, motion});
    };
    if (supports != Supports::free) {
      offer(Shape::plane, Motion::fixed, 4);
      offer(Shape::box, Motion::fixed, 1);
    }
    for (const Shape ground : ground_shapes) {
      const bool is_whole = model_of(ground).convex || shape == Shape::sphere;
      if (supports == Supports::floors || supports == Supports::any ||
          (supports == Supports::whole_floors && is_whole))
        offer(ground, Motion::fixed, is_surface(ground) ? 2 : 1);
    }
    if ((supports != Supports::any && supports != Supports::free) || shape != Shape::sphere) continue;
    for (const Shape target : {Shape::cylinder, Shape::hull, Shape::compound})
      offer(target, Motion::dynamic, 1);
    offer(Shape::sphere, Motion::dynamic, 2);
    offer(Shape::box, Motion::dynamic, 1);
    if (supports == Supports::any) offer(Shape::sphere, Motion::fixed, 1);
  }
  return all;
}

Body draw_support(Draw& draw, const ShapeChoice& choice, double size) {
  const double other_size = draw_related_size(draw, size, 0.5, 5);
  const double mass = draw_mass(draw);
  // A plane draws a ball too and drops it, so that every support reads the same choices from the tape.
  const Shape drawn = is_basic(choice.support) ? choice.support : Shape::box;
  Body support = draw_body(draw, drawn == Shape::plane ? Shape::sphere : drawn, other_size, mass);
  switch (choice.support) {
    case Shape::box:
    case Shape::cylinder:
    case Shape::hull:
    case Shape::compound:
    case Shape::mesh:
    case Shape::heightfield:
      support.half_extents = {4 * size + support.half_extents.x, 4 * size + support.half_extents.y,
                              2 * other_size};
      support.inertia = solid_inertia(support);
      break;
    case Shape::plane:
      support = {.shape = Shape::plane};
      break;
    case Shape::sphere:
      break;
    case Shape::capsule:
      unknown_shape(choice.support);
  }
  support.motion = choice.motion;
  support.name = is_dynamic(support) || support.shape == Shape::sphere ? "target" : "floor";
  if (!is_dynamic(support)) {
    support.mass = 0;
    support.inertia = {};
  }
  support.start.position.z -= support.radius + support.half_extents.z;
  return support;
}

void widen_floor(TwoBodyScene& draft) {
  if (draft.support().shape != Shape::box || is_dynamic(draft.support())) return;
  const BodyState& start = draft.start();
  const double radius = outer_radius(draft.body());
  const double time = draft.world().steps * draft.world().dt;
  const Vec3 velocity = start.velocity - draft.support().start.velocity;
  // A ball turns only its spin into travel; any other shape also turns its fall into travel.
  const double speed = radius * norm(start.angular_velocity) +
                       norm(draft.body().shape == Shape::sphere ? tangential(velocity, unit_z) : velocity);
  const double sideways = norm(tangential(applied(draft.scene, 1, 0).force, unit_z)) / draft.body().mass;
  const double width =
      3 * radius + norm(tangential(start.position, unit_z)) + (speed + sideways * time / 2) * time;
  Vec3& extents = draft.support().half_extents;
  extents = {std::max(extents.x, width), std::max(extents.y, width), std::max(extents.z, width / 10)};
  draft.support().start.position.z = -extents.z;
}

// Widens a cylinder, hull or compound until friction cannot tip it, with `margin` to spare.
void give_safe_foot(Draw& draw, TwoBodyScene& draft, double margin, double fall, Footing footing) {
  Body& body = draft.body();
  const std::vector<std::uint32_t> tape = draw_side_tape(draw);
  const double size = draft.size();
  const double friction = draft.world().friction;
  for (double spread = 1;;) {
    shape_with_foot(tape, body, size, spread, footing);
    const double height = extent_along(body, body.start.orientation, -unit_z);
    const double width = least_half_width(body, unit_z);
    const double wanted = margin * friction * height;
    if (width >= wanted && width > 0 &&
        is_safe_from_tipping(friction, height, width, 1.01 * (1 + friction) * fall))
      return;
    spread *= width > 0 ? std::max(1.2, wanted / width) : 2;
  }
}

void add_load(TwoBodyScene& draft, const Vec3& acceleration) {
  // finish() ends it with the run.
  draft.scene.loads.push_back(
      {.body = 1, .force = draft.body().mass * acceleration, .to_step = std::numeric_limits<int>::max()});
}

}  // namespace

double TwoBodyScene::size() const { return inner_radius(scene.bodies[1]); }

double TwoBodyScene::pressing() const { return -applied(scene, 1, 0).force.z / scene.bodies[1].mass; }

std::optional<TwoBodyScene> draw_two_body_scene(Draw& draw, const EngineInfo& engine,
                                                std::initializer_list<Shape> shapes, Supports supports) {
  const std::vector<ShapeChoice> choices = shape_choices(draw, engine, shapes, supports);
  if (choices.empty()) return std::nullopt;
  const ShapeChoice choice = choices[draw.index(static_cast<int>(choices.size()))];
  const double size = draw_size(draw);
  const double mass = draw_mass(draw);
  TwoBodyScene draft{
      {.world = draw_world(draw, size),
       .bodies = {draw_support(draw, choice, size), draw_body(draw, choice.body, size, mass)}}};
  if (!is_basic(choice.support)) draft.recast = choice.support;
  set_gap(draft, 0);
  return draft;
}

void set_gap(TwoBodyScene& draft, double gap) {
  draft.start().position.z = extent_along(draft.body(), draft.start().orientation, -unit_z) + gap;
}

void lay_flat(Draw& draw, TwoBodyScene& draft, Footing footing) {
  Body& body = draft.body();
  const double margin = draw.uniform(2, 1.1);
  const double fall = draft.pressing() * draft.world().dt * draft.world().dt;
  if (body.shape == Shape::box) {
    Vec3& extents = body.half_extents;
    const double friction = draft.world().friction;
    // Where the ranges have no room for a wider box, it becomes a lower one.
    if (const std::optional<ValueRange>& widths = draw.ranges().size)
      extents.z =
          std::max(std::min(extents.z, 0.95 * widths->most / 2 / (margin * friction)), widths->least / 2);
    double least_width = std::max(margin * friction * extents.z, draft.size());
    while (!is_safe_from_tipping(friction, extents.z, least_width, 1.01 * (1 + friction) * fall))
      least_width *= 1.1;
    extents = {std::max(extents.x, least_width), std::max(extents.y, least_width), extents.z};
  }
  if (!is_basic(body.shape)) give_safe_foot(draw, draft, margin, fall, footing);
  draw_inertia(draw, body);
  if (body.shape == Shape::sphere) make_isotropic(body);
  const Vec3 yaw = draw_heading(draw);
  const Quat yawed = rotation({0, 0, std::atan2(yaw.y, yaw.x)});
  body.start.orientation = is_basic(body.shape) ? yawed : yawed * body.start.orientation;
  set_gap(draft, draw.chance(0.75) ? -std::min(fall / 20, draft.size() / 2000) : 0);
}

bool sometimes_lay_on_side(Draw& draw, Body& body) {
  if (body.shape == Shape::cylinder && draw.chance(0.5)) {
    body.half_length = std::exchange(body.radius, inner_radius(body));
    draw_inertia(draw, body);
  } else if (body.shape != Shape::capsule) {
    return false;
  }
  body.start.orientation = body.start.orientation * normalized({1, 1, 0, 0});
  return true;
}

void recast_support(Draw& draw, TwoBodyScene& draft) {
  if (const std::optional<Shape> shape = std::exchange(draft.recast, std::nullopt))
    draft.support() = recast_box(draw, draft.support(), *shape, outer_radius(draft.body()));
}

void push(Draw& draw, const EngineInfo& engine, TwoBodyScene& draft, const Vec3& acceleration) {
  if (draw.chance(0.5) && engine.has_feature("loads") && acceleration != Vec3{}) {
    add_load(draft, acceleration);
  } else {
    draft.world().gravity += acceleration;
  }
}

void vary_weight(Draw& draw, const EngineInfo& engine, TwoBodyScene& draft) {
  const double part = draw.uniform(0.5, 1);
  const double share = draw.one_of({0.0, 0.0, 0.0, 1.0, part});
  if (share == 0 || !engine.has_feature("loads")) return;
  add_load(draft, share * draft.world().gravity);
  draft.world().gravity -= share * draft.world().gravity;
}

void vary_floor_motion(Draw& draw, const EngineInfo& engine, TwoBodyScene& draft) {
  const double speed = draw_speed(draw, draft.size(), draft.world().dt) / 10;
  const Vec3 heading = draw_heading(draw);
  if (draw.chance(0.2) && engine.has_feature("kinematic")) {
    draft.scene = transformed(std::move(draft.scene), {.boost = speed * heading});
  }
}

Trial finish(Draw& draw, const EngineInfo& engine, TwoBodyScene draft) {
  World& world = draft.world();
  for (Load& load : draft.scene.loads) load.to_step = std::min(load.to_step, world.steps);
  widen_floor(draft);
  recast_support(draw, draft);
  const double other_friction = draw_friction(draw, 0);
  const double other_restitution = draw_restitution(draw, engine);
  if (draw.chance(0.1) && engine.has_feature("pair_overrides") && draft.scene.bodies.size() == 2) {
    draft.scene.pairs.push_back(
        {.bodies = {0, 1}, .friction = world.friction, .restitution = world.restitution});
    world.friction = other_friction;
    world.restitution = other_restitution;
  }
  const double size = draft.size();
  return {.scene = draw_viewpoint(draw, std::move(draft.scene), size)};
}

}  // namespace slipcheck
