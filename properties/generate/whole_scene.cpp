#include "properties/generate/whole_scene.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/geometry.hpp"
#include "properties/measure/mechanics.hpp"
#include "properties/measure/transform.hpp"

namespace slipcheck {
namespace {

// Whatever stands around the origin, with room above it.
std::vector<Body> draw_supports(Draw& draw, const EngineInfo& engine, Shape first, double size) {
  const int layout = draw.index(8);
  const double lean = draw.uniform(0.5, 1.48);  // rad; the last is a wedge of 10 degrees
  const double width = size * draw.scale(1, 30, 10);
  const Vec3 extents{width, width, 2 * size};
  if (layout == 7) return {};
  if (!engine.has_pair(first, Shape::plane) || layout == 6) {
    Body block{.name = "block", .motion = Motion::fixed};
    if (engine.has_pair(first, Shape::box)) {
      block.shape = Shape::box;
      block.half_extents = extents;
    } else if (engine.has_pair(first, Shape::sphere)) {
      block.radius = width;
    } else {
      return {};
    }
    block.start.position.z = -(block.radius + block.half_extents.z);
    return {block};
  }
  if (layout == 4) return {wall("left", rotation({0, lean, 0})), wall("right", rotation({0, -lean, 0}))};
  if (layout != 5) return {wall("floor", {})};
  // Three planes at right angles, standing on their common corner.
  const double tilt = std::acos(1 / std::numbers::sqrt3);
  const auto side = [&](const char* name, double third) {
    return wall(name, rotation({0, 0, third * 2 * std::numbers::pi / 3}) * rotation({tilt, 0, 0}));
  };
  return {side("north", 0), side("east", 1), side("west", 2)};
}

// The shapes that may join the scene as one more dynamic body.
std::vector<Shape> compatible_shapes(const EngineInfo& engine, const Scene& scene) {
  std::vector<Shape> shapes = known_solids(engine);
  std::erase_if(shapes, [&](Shape shape) {
    return !std::ranges::all_of(scene.bodies,
                                [&](const Body& body) { return engine.has_pair(shape, body.shape); });
  });
  return shapes;
}

double clearance(const Scene& scene, const Body& body) {
  double least = std::numeric_limits<double>::infinity();
  for (const Body& other : scene.bodies)
    least = std::min(least, gap_between(other, other.start, body, body.start));
  return least;
}

// Brings a body from far along `from` towards `target`, until its least gap is `gap`.
void lower_into_place(const Scene& scene, Body& body, const Vec3& target, const Vec3& from, double gap) {
  body.start.position = target;
  if (scene.bodies.empty()) return;
  const auto is_clear = [&](double distance) {
    body.start.position = target + distance * from;
    return clearance(scene, body) >= gap;
  };
  double near = 0;
  double far = outer_radius(body);
  for (; !is_clear(far); far *= 2) near = far;
  for (int bit = 0; bit < std::numeric_limits<double>::digits; ++bit) {
    const double middle = (near + far) / 2;
    (is_clear(middle) ? far : near) = middle;
  }
  body.start.position = target + far * from;
}

struct Limits {
  int bodies = 0;
  double mass_ratio = 0;
};

// How one scene's bodies are drawn.
struct BodyRanges {
  double size = 0;
  double mass = 0;
  double speed = 0;
  double mass_range = 1;  // the heaviest over the lightest
  bool touching = false;
  bool stacked = false;  // straight above each other
};

Body draw_next_body(Draw& draw, const Scene& scene, Shape shape, const BodyRanges& ranges) {
  const double size = ranges.size * draw.scale(1, 3, 1);
  const double spread = draw.scale(1, ranges.mass_range, 1);
  Body body =
      draw_body(draw, shape, size, ranges.mass * draw.one_of({spread, spread, 1.0, ranges.mass_range}));
  // A twin of the last body gives coincident corners and parallel edges.
  const bool twin = draw.chance(0.3) && !scene.bodies.empty() && is_dynamic(scene.bodies.back());
  const Quat any = draw.orientation();
  const Quat on_edge = rotation({std::numbers::pi / 4, 0, 0});
  const Quat on_side = normalized({1, 1, 0, 0});
  const Quat yawed = rotation({0, 0, draw.uniform(0, std::numbers::pi)});
  const Quat orderly = draw.one_of({Quat{}, Quat{}, yawed, on_side, yawed * on_side, on_edge});
  body.start.orientation = ranges.stacked ? orderly : any;
  if (twin && scene.bodies.back().shape == shape) {
    const double mass = body.mass;
    body = scene.bodies.back();
    body.inertia = mass / body.mass * body.inertia;
    body.mass = mass;
  }
  body.name = std::string(name_of(shape)) + std::to_string(scene.bodies.size());
  return body;
}

void add_body(Draw& draw, Scene& scene, Shape shape, const BodyRanges& ranges, bool supported) {
  Body body = draw_next_body(draw, scene, shape, ranges);
  const Vec3 any_side = draw.unit_vector();
  const Vec3 from = supported || ranges.stacked ? unit_z : any_side;
  const Vec3 scatter = ranges.size * Vec3{draw.around_zero(1), draw.around_zero(1), 0};
  const double spacing = draw.one_of({0.0, 0.5, 1.0, supported ? 5.0 : 1.0});
  const double near = draw.uniform(0, 3) * ranges.speed * scene.world.dt;
  const double gap = draw.one_of({near, near, 0.0, std::min(scene.world.speculative_distance, 5 * near)});
  lower_into_place(scene, body, (ranges.stacked ? std::min(spacing, 0.5) : spacing) * scatter, from,
                   ranges.touching ? 0 : gap);

  const Vec3 drift = draw.unit_vector();
  const Vec3 axis = draw.unit_vector();
  const Vec3 inwards = draw.uniform(1, 0) * from;
  const double sideways = draw.uniform(0, 1);
  const double spin = draw.uniform(0, 1) * ranges.speed / outer_radius(body);
  body.start.velocity = ranges.speed / 2 * (sideways * drift - inwards);
  body.start.angular_velocity = draw.chance(0.6) ? spin * axis : Vec3{};
  if (draw.chance(ranges.touching ? 0.4 : 0.15) && supported)
    body.start = {body.start.position, body.start.orientation};
  scene.bodies.push_back(std::move(body));
}

std::optional<PlacedScene> draw_bodies(Draw& draw, const EngineInfo& engine, Surroundings surroundings,
                                       const Limits& limits, bool touching) {
  std::vector<Shape> solids = known_solids(engine);
  if (surroundings == Surroundings::none) {
    std::erase_if(solids, [&](Shape shape) {
      return compatible_shapes(engine, {.bodies = {{.shape = shape}}}).empty();
    });
  }
  if (solids.empty()) return std::nullopt;
  const int fewest = surroundings == Surroundings::none ? 2 : 1;
  const int count = fewest + draw.index(limits.bodies - fewest + 1);
  BodyRanges ranges{
      .size = draw_size(draw), .touching = touching, .stacked = draw.chance(touching ? 0.7 : 0.25)};
  ranges.mass_range = draw.one_of({10.0, 10.0, 100.0, limits.mass_ratio});
  ranges.mass = draw.scale(0.01, std::max(0.02, 1000 / ranges.mass_range), 0.02);
  Scene scene{.world = draw_world(draw, ranges.size)};
  ranges.speed = draw_speed(draw, ranges.size, scene.world.dt);
  scene.world.spinning_friction = draw_spinning_friction(draw, engine, ranges.size);

  Shape shape = solids[draw.index(static_cast<int>(solids.size()))];
  if (surroundings != Surroundings::none) scene.bodies = draw_supports(draw, engine, shape, ranges.size);
  const bool supported = !scene.bodies.empty();
  for (int added = 0; added < count; ++added) {
    add_body(draw, scene, shape, ranges, supported);
    const std::vector<Shape> shapes = compatible_shapes(engine, scene);
    if (shapes.empty()) break;
    shape = shapes[draw.index(static_cast<int>(shapes.size()))];
  }

  // Gravity leans to the edge of the friction cone, or the supports move.
  const Vec3 heading = draw_heading(draw);
  if (draw.chance(0.2)) scene.world.gravity -= scene.world.friction * scene.world.gravity.z * heading;
  const Vec3 boost = ranges.speed / 2 * draw.unit_vector();
  if (draw.chance(0.15) && surroundings == Surroundings::any && engine.has_feature("kinematic")) {
    for (Body& body : scene.bodies) {
      if (is_dynamic(body)) continue;
      body.motion = Motion::kinematic;
      body.start.velocity = boost;
    }
  }
  return draw_placed_viewpoint(draw, std::move(scene), ranges.size);
}

std::optional<Scene> scene_of(std::optional<PlacedScene> placed) {
  return placed ? std::optional(std::move(placed->scene)) : std::nullopt;
}

}  // namespace

std::optional<PlacedScene> place_whole_scene(Draw& draw, const EngineInfo& engine, Surroundings surroundings,
                                             int most_bodies, double mass_ratio) {
  const int steps = 10 + draw.index(31);
  const double restitution = draw_restitution(draw, engine);
  const bool bounces = draw.chance(0.6);
  std::optional<PlacedScene> placed =
      draw_bodies(draw, engine, surroundings, {most_bodies, mass_ratio}, false);
  if (!placed) return std::nullopt;
  placed->scene.world.steps = steps;
  placed->scene.world.restitution = bounces ? restitution : 0;
  return placed;
}

std::optional<PlacedScene> place_contact_configuration(Draw& draw, const EngineInfo& engine,
                                                       Surroundings surroundings, double mass_ratio) {
  std::optional<PlacedScene> placed = draw_bodies(draw, engine, surroundings, {4, mass_ratio}, true);
  if (placed) placed->scene.world.steps = 1;
  return placed;
}

std::optional<Scene> draw_whole_scene(Draw& draw, const EngineInfo& engine, Surroundings surroundings,
                                      int most_bodies, double mass_ratio) {
  return scene_of(place_whole_scene(draw, engine, surroundings, most_bodies, mass_ratio));
}

std::optional<Scene> draw_contact_configuration(Draw& draw, const EngineInfo& engine,
                                                Surroundings surroundings, double mass_ratio) {
  return scene_of(place_contact_configuration(draw, engine, surroundings, mass_ratio));
}

std::optional<Scene> draw_any_scene(Draw& draw, const EngineInfo& engine, Surroundings surroundings) {
  if (draw.chance(0.4)) return draw_contact_configuration(draw, engine, surroundings, extreme_mass_ratio);
  return draw_whole_scene(draw, engine, surroundings, 8, 1e3);
}

std::optional<Trial> draw_free_collision(Draw& draw, const EngineInfo& engine) {
  const bool several = draw.chance(0.5);
  if (std::optional<TwoBodyScene> draft = draw_two_body_scene(draw, engine, {Shape::sphere}, Supports::free);
      draft && !several) {
    throw_at_support(draw, engine, *draft);
    return finish(draw, engine, std::move(*draft));
  }
  std::optional<Scene> scene = draw_whole_scene(draw, engine, Surroundings::none, 4);
  // Isotropic bodies keep their angular momentum exactly, which makes for the sharpest trials.
  if (scene && draw.chance(0.5)) std::ranges::for_each(scene->bodies, make_isotropic);
  return as_trial(std::move(scene));
}

std::optional<Trial> explore_free_bodies(Draw& draw, const EngineInfo& engine) {
  return as_trial(draw_any_scene(draw, engine, Surroundings::none));
}

}  // namespace slipcheck
