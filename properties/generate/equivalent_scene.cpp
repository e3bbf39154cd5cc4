#include "properties/generate/equivalent_scene.hpp"

#include <algorithm>
#include <numbers>

#include "properties/generate/redescribe.hpp"
#include "properties/generate/scenarios.hpp"
#include "properties/measure/mechanics.hpp"
#include "properties/measure/transform.hpp"
#include "scene/ranges.hpp"

namespace slipcheck {
namespace {

enum class Form { plain, hull, halves, only_part, mesh, heightfield };

struct Described {
  Shape plain;
  Form form = Form::plain;

  Shape shape() const {
    const std::array by_form{plain,           Shape::hull, Shape::compound,
                             Shape::compound, Shape::mesh, Shape::heightfield};
    return by_form.at(static_cast<std::size_t>(form));
  }
};

constexpr std::array<Described, 10> described_bodies{{{Shape::box, Form::hull},
                                                      {Shape::box, Form::halves},
                                                      {Shape::box, Form::only_part},
                                                      {Shape::sphere, Form::only_part},
                                                      {Shape::capsule, Form::only_part},
                                                      {Shape::cylinder, Form::only_part},
                                                      {Shape::sphere},
                                                      {Shape::box},
                                                      {Shape::capsule},
                                                      {Shape::cylinder}}};

constexpr std::array<Described, 7> described_floors{{{Shape::plane},
                                                     {Shape::box},
                                                     {Shape::plane, Form::mesh},
                                                     {Shape::plane, Form::heightfield},
                                                     {Shape::box, Form::hull},
                                                     {Shape::box, Form::halves},
                                                     {Shape::box, Form::only_part}}};

struct DescribedPair {
  Described body, floor;
};

// Those that the engine can run, as they are and as their twins. One that is listed twice is twice as likely.
std::vector<DescribedPair> described_pairs(const Draw& draw, const EngineInfo& engine) {
  std::vector<DescribedPair> pairs;
  for (const Described& floor : described_floors) {
    for (const Described& body : described_bodies) {
      // Two cut boxes have more ways to catch by luck than the law has runs.
      if (body.form == floor.form && (body.form == Form::plain || body.form == Form::halves)) continue;
      const bool has_twin = engine.has_pair(body.plain, floor.plain) ||
                            (is_surface(floor.shape()) && engine.has_pair(body.plain, Shape::box));
      if (!has_twin || !engine.has_pair(body.shape(), floor.shape()) || !allows(draw.ranges(), body.plain) ||
          !allows(draw.ranges(), body.shape()))
        continue;
      // The piece of a compound must collide too.
      if (body.shape() == Shape::compound && !engine.has_pair(body.plain, floor.shape())) continue;
      const int changed = (body.form != Form::plain ? 1 : 0) + (floor.form != Form::plain ? 1 : 0);
      const bool is_central =
          body.form == Form::hull || body.form == Form::halves || is_surface(floor.shape());
      pairs.insert(pairs.end(), changed == 2 ? 1 : is_central ? 6 : 2, {body, floor});
    }
  }
  return pairs;
}

// The body is not yet at its height, nor has a box floor its size.
TwoBodyScene draw_draft(Draw& draw, Shape body, Shape floor) {
  const double size = draw_size(draw);
  const double mass = draw_mass(draw);
  TwoBodyScene draft{
      {.world = draw_world(draw, size), .bodies = {wall("floor", {}), draw_body(draw, body, size, mass)}}};
  draft.support().shape = floor;
  return draft;
}

void size_floor(Draw& draw, TwoBodyScene& draft, double half_width) {
  const double thickness = draft.size() * draw.scale(1, 10, 2);
  if (draft.support().shape != Shape::box) return;
  draft.support().half_extents = {half_width, half_width, thickness};
  draft.support().start.position.z = -thickness;
}

// Shortens the step, and then weakens gravity, until that moves a body by at most `fall` in one.
void limit_fall(const Draw& draw, World& world, double travel, double fall) {
  const double resolving = std::sqrt(fall / -world.gravity.z);
  world.dt = step_for(draw, std::min(world.dt, resolving), travel);
  if (resolving < world.dt) world.gravity.z = -fall / (world.dt * world.dt);
}

// Lays the body down and sets it going along `heading`, on a floor of this slope.
void set_going(Draw& draw, TwoBodyScene& draft, const Vec3& heading, double speed, double slope) {
  const Shape shape = draft.body().shape;
  const bool is_on_side =
      draw.chance(0.5) ? shape == Shape::capsule || shape == Shape::cylinder : shape == Shape::capsule;
  const Vec3 any_way = draw_heading(draw);
  const Vec3 any_axis = draw.unit_vector();
  const double share = draw.around_zero(1);
  const bool spins = draw.chance(0.5);
  draft.world().gravity -= slope * draft.world().gravity.z * (is_on_side ? heading : any_way);
  if (!is_on_side) lay_flat(draw, draft);
  Body& body = draft.body();
  const Vec3 rolling = speed / draft.size() * cross(unit_z, heading);
  body.start.velocity = speed * heading;
  if (is_on_side) {
    body.inertia.x = body.inertia.y = std::max(body.inertia.x, body.inertia.y);
    body.start.orientation = rotation(std::numbers::pi / 2 * heading);
    body.start.angular_velocity = (spins ? share : 1) * speed / body.radius * cross(unit_z, heading);
  } else if (shape == Shape::sphere) {
    body.start.angular_velocity = spins ? share * norm(rolling) * any_axis : rolling;
  } else if (spins && draft.world().friction == 0) {
    body.start.angular_velocity = 0.3 * share * speed / outer_radius(body) * unit_z;
  }
}

Body described(Draw& draw, Body body, Form form, int cut_axis, double half_width) {
  switch (form) {
    case Form::hull:
      return as_hull(draw, std::move(body));
    case Form::halves:
      return as_halves(draw, std::move(body), cut_axis);
    case Form::only_part:
      return as_only_part(draw, std::move(body));
    case Form::mesh:
      return as_mesh(draw, std::move(body), half_width);
    case Form::heightfield:
      return as_heightfield(draw, std::move(body), half_width);
    case Form::plain:
      break;
  }
  return body;
}

enum class Course { passes, rests, lands };

Trial draw_described_pair(Draw& draw, const EngineInfo& engine, const DescribedPair& pair) {
  TwoBodyScene draft = draw_draft(draw, pair.body.plain, pair.floor.plain);
  World& world = draft.world();
  const Course course =
      draw.one_of({Course::passes, Course::passes, Course::rests, Course::lands, Course::lands});
  const double size = draft.size();
  const double travel = std::min(draw_slow_travel(draw, size), 1.0);
  const double descent = course == Course::lands ? travel * draw.scale(0.1, 0.5, 0.3) : 0;
  const double any_slope = draw.uniform(0, 0.6);
  const double slope = draw.chance(0.3) ? any_slope : 0;
  if (draw.chance(0.2)) world.friction = 0;
  world.steps = 12 + draw.index(16);
  // Friction and the slope take at most a third of the speed. Gravity hardly changes when a body lands, and
  // does not bring it down again from a bounce.
  double most_fall = travel / (3 * world.steps * (world.friction + slope + 1));
  if (course == Course::lands) most_fall = std::min(most_fall, descent / 150);
  limit_fall(draw, world, travel, most_fall * draw.scale(0.1, 1, 0.5));
  const double restitution = draw_restitution(draw, engine);
  if (draw.chance(0.4) && course == Course::lands && restitution >= 0.3) world.restitution = restitution;

  const double any_angle = draw.around_zero(1);
  const double angle = draw.one_of({0.0, std::numbers::pi / 4, any_angle, any_angle});
  const Vec3 heading{std::cos(angle), std::sin(angle), 0};
  const double pace = course == Course::rests ? 0 : travel;
  set_going(draw, draft, heading, pace / world.dt, slope);
  const double overlap = std::min(draft.pressing() * world.dt * world.dt / 20, size / 2000);
  const double whole_steps = draw.index(2);
  const double lead = whole_steps + draw_phase_between_substeps(draw);
  set_gap(draft, draw.chance(0.5) && descent == 0 ? -overlap : lead * descent);
  draft.start().velocity.z = -descent / world.dt;

  const double radius = outer_radius(draft.body());
  const double half_width = 4 * radius + 2 * world.steps * travel;
  size_floor(draw, draft, half_width);
  const int cut_axis = draw.index(3);
  const Vec3 aside{draw.around_zero(radius), draw.around_zero(radius), 0};
  if (draw.chance(0.6)) draft.start().position += aside;
  draft.start().position -= pace * world.steps / 3 * heading;
  draft.body() = described(draw, draft.body(), pair.body.form, cut_axis, 0);
  draft.support() = described(draw, draft.support(), pair.floor.form, 0, half_width);
  if (pair.floor.form == Form::halves) {
    // The cut comes to the origin, which the body passes.
    const Part& part = draft.support().parts[0];
    draft.support().start.position.x = std::copysign(part.half_extents.x, part.position.x) - part.position.x;
  }
  Trial trial{.scene = draw_viewpoint(draw, std::move(draft.scene), size)};
  if (!engine.has_pair(pair.body.plain, pair.floor.plain)) trial.parameters[box_for_plane] = 1;
  return trial;
}

std::vector<std::array<Shape, 2>> offset_pairs(const Draw& draw, const EngineInfo& engine) {
  std::vector<std::array<Shape, 2>> pairs;
  for (const Shape floor : {Shape::plane, Shape::plane, Shape::box}) {
    for (const Shape part : {Shape::sphere, Shape::box, Shape::capsule}) {
      if (allows(draw.ranges(), Shape::compound) && engine.has_pair(Shape::compound, floor) &&
          engine.has_pair(part, floor))
        pairs.push_back({part, floor});
    }
  }
  return pairs;
}

// A ball starts to rock, or a box on a corner or a capsule on an end to tip.
Trial draw_offset_body(Draw& draw, Shape part, Shape floor) {
  TwoBodyScene draft = draw_draft(draw, part, floor);
  const double size = draft.size();
  draft.world().steps = 16;
  const double fall = size * draw.scale(1e-4, 1e-3, 3e-4);
  limit_fall(draw, draft.world(), 0, fall);
  stand_on_corner(draw, draft);
  set_gap(draft, draw.chance(0.5) ? -draft.pressing() * std::pow(draft.world().dt, 2) / 20 : 0);
  size_floor(draw, draft, 4 * outer_radius(draft.body()));
  const double offset = size * draw.uniform(0.3, 0.9);
  const double share = draw.scale(0.1, 1, 1);
  const Vec3 centre = share * offset * draw.unit_vector();
  draft.body() = as_only_part(draw, draft.body());
  move_frame(draft.body(), centre, {});
  return {.scene = draw_viewpoint(draw, std::move(draft.scene), size)};
}

}  // namespace

std::optional<Trial> draw_equivalent_shapes(Draw& draw, const EngineInfo& engine) {
  const std::vector<DescribedPair> pairs = described_pairs(draw, engine);
  const std::vector<std::array<Shape, 2>> offset = offset_pairs(draw, engine);
  if ((draw.chance(0.15) || pairs.empty()) && !offset.empty()) {
    const auto [part, floor] = offset[draw.index(static_cast<int>(offset.size()))];
    return draw_offset_body(draw, part, floor);
  }
  if (pairs.empty()) return std::nullopt;
  return draw_described_pair(draw, engine, pairs[draw.index(static_cast<int>(pairs.size()))]);
}

}  // namespace slipcheck
