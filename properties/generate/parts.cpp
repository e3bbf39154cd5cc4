#include "properties/generate/parts.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "properties/generate/solids.hpp"
#include "properties/measure/mechanics.hpp"
#include "properties/measure/transform.hpp"
#include "scene/ranges.hpp"
#include "scene/shapes/shapes.hpp"

namespace slipcheck {
namespace {

constexpr ValueRange usual_steps{0.0005, 0.02};
constexpr double usual_top_speed = 50;

ValueRange steps_of(const Draw& draw) { return draw.ranges().dt.value_or(usual_steps); }

// A size is a radius or a half extent, and a profile gives whole widths.
std::optional<ValueRange> sizes_of(const Draw& draw) {
  const std::optional<ValueRange>& widths = draw.ranges().size;
  return widths ? std::optional(ValueRange{widths->least / 2, widths->most / 2}) : std::nullopt;
}

// Uniform, with both ends frequent.
double draw_coefficient(Draw& draw, const ValueRange& range) {
  const double any = draw.uniform(range.least, range.most);
  return draw.one_of({(range.least + range.most) / 2, range.least, range.most, any, any, any, any, any});
}

double draw_gravity(Draw& draw) {
  const double usual = -World{}.gravity.z;
  const std::optional<double>& most = draw.ranges().gravity;
  // The generators divide by it. Where none is allowed, the fit to the ranges switches it off.
  const bool is_bounded = most && *most > 0;
  const double other =
      is_bounded ? draw.scale(std::min(1.0, *most / 10), *most, *most) : draw.scale(1, 30, 10);
  if (draw.chance(0.3)) return other;
  return is_bounded ? std::min(usual, *most) : usual;
}

}  // namespace

double draw_size(Draw& draw) { return draw.within(sizes_of(draw), 0.01, 10, 0.1); }
double draw_mass(Draw& draw) { return draw.within(draw.ranges().mass, 0.01, 1000, 1); }
double draw_step(Draw& draw) {
  return draw.within(draw.ranges().dt, usual_steps.least, usual_steps.most, 0.005);
}

double draw_related_size(Draw& draw, double size, double low, double high) {
  if (const std::optional<ValueRange> sizes = sizes_of(draw)) {
    high = std::clamp(sizes->most / size, 1.0, high);
    low = std::clamp(sizes->least / size, low, 1.0);
  }
  return size * draw.scale(low, high, 1);
}

double mass_spread(const Draw& draw, double wanted) {
  const std::optional<ValueRange>& masses = draw.ranges().mass;
  return masses ? std::min(wanted, masses->most / masses->least) : wanted;
}

double draw_lightest_mass(Draw& draw, double spread, double simplest) {
  std::optional<ValueRange> masses = draw.ranges().mass;
  if (masses) masses->most /= spread;
  return draw.within(masses, 0.01, std::max(0.02, 1000 / spread), simplest);
}

double top_speed(const Draw& draw, double usual) {
  const std::optional<ValueRange>& speeds = draw.ranges().speed;
  return speeds && speeds->most > 0 ? speeds->most : usual;
}

double fastest_speed(const Draw& draw, double size, double dt) {
  return std::min(0.3 * size / dt, top_speed(draw, usual_top_speed));
}

double restitution_near(const Draw& draw, const EngineInfo& engine, double wanted) {
  const ValueRange range = draw.ranges().restitution.value_or(ValueRange{0, 1});
  return engine.has_feature("restitution") ? std::clamp(wanted, range.least, range.most) : 0;
}

World draw_world(Draw& draw, double size) {
  World world;
  world.gravity.z = -draw_gravity(draw);
  const ValueRange steps = steps_of(draw);
  const double resolving = std::sqrt(size / -world.gravity.z) / 4;
  const double longest = std::clamp(resolving, steps.least, steps.most);
  world.dt = draw.scale(steps.least, longest, std::clamp(0.005, steps.least, longest));
  if (resolving < world.dt && longest == steps.least) world.gravity.z *= std::pow(resolving / world.dt, 2);
  world.friction = draw_friction(draw, 0);
  const double other_distance = size * draw.scale(0.001, 0.5, 0.1);
  world.speculative_distance = draw.one_of({0.02, 0.02, 0.02, other_distance, 0.0});
  return world;
}

double draw_friction(Draw& draw, double least) {
  if (const std::optional<ValueRange>& range = draw.ranges().friction)
    return draw_coefficient(draw, {std::max(least, range->least), std::max(least, range->most)});
  const double low = draw.uniform(0.5, least);
  const double high = draw.uniform(0.5, 2);
  const double slight = draw.scale(std::max(least, 0.005), 0.5, 0.1);
  return draw.one_of({low, low, low, low, high, high, high, high, slight, 1.0, 2.0, least});
}

double draw_restitution(Draw& draw, const EngineInfo& engine) {
  const double restitution = draw_coefficient(draw, draw.ranges().restitution.value_or(ValueRange{0, 1}));
  return engine.has_feature("restitution") ? restitution : 0;
}

double draw_spinning_friction(Draw& draw, const EngineInfo& engine, double size) {
  const double length = size * draw.scale(0.005, 0.5, 0.1);
  return draw.chance(0.25) && engine.has_feature("spinning_friction") ? length : 0;
}

double draw_rolling_friction(Draw& draw, const EngineInfo& engine, double size) {
  if (!engine.has_feature("rolling_friction")) return 0;
  const double length = size * draw.scale(0.002, 0.3, 0.05);
  return draw.chance(0.3) ? length : 0;
}

double draw_speed(Draw& draw, double size, double dt) {
  const double fastest = fastest_speed(draw, size, dt);
  const double slowest = std::clamp(draw.ranges().speed.value_or(ValueRange{}).least, fastest / 200, fastest);
  return draw.scale(slowest, fastest, std::clamp(1.0, slowest, fastest));
}

double step_for(const Draw& draw, double wanted, double travel) {
  const ValueRange steps = steps_of(draw);
  return std::clamp(std::max(wanted, travel / top_speed(draw, usual_top_speed)), steps.least, steps.most);
}

double draw_slow_travel(Draw& draw, double size) {
  const double share = std::min(1.0, top_speed(draw, HUGE_VAL) * steps_of(draw).most / (0.3 * size));
  return share * size * draw.scale(0.02, 0.3, 0.2);
}

double draw_fast_travel(Draw& draw, double size, World& world) {
  const double fastest = top_speed(draw, 200);
  const double longest_step = steps_of(draw).most;
  const double travel = std::max(size / 2, std::min(size * draw.scale(0.5, 10, 2), fastest * longest_step));
  const double dt = std::max(world.dt, std::min(travel / fastest, longest_step));
  world.gravity = std::pow(world.dt / dt, 2) * world.gravity;
  world.dt = dt;
  return travel;
}

double draw_phase_between_substeps(Draw& draw) {
  const double clear_of_substeps = draw.one_of({0.45, 0.03, 0.52, 0.91});
  return clear_of_substeps + draw.uniform(0, 0.03);
}

Vec3 draw_heading(Draw& draw) {
  constexpr double s = std::numbers::sqrt2 / 2;
  const Vec3 special =
      draw.one_of<Vec3>({{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {s, s, 0}, {s, -s, 0}});
  const double angle = draw.uniform(0, 2 * std::numbers::pi);
  return draw.chance(0.75) ? Vec3{std::cos(angle), std::sin(angle), 0} : special;
}

Body draw_body(Draw& draw, Shape shape, double size, double mass) {
  Body body{.name = shape == Shape::sphere ? "ball" : name_of(shape), .shape = shape, .mass = mass};
  const double room = sizes_of(draw) ? std::max(1.0, sizes_of(draw)->most / size) : HUGE_VAL;
  const double longest = std::min(4.0, room);
  const Vec3 stretch{draw.scale(1, longest, 1), draw.scale(1, longest, 1), draw.scale(1, longest, 1)};
  const bool stretched = draw.chance(0.75);
  switch (shape) {
    case Shape::box:
      body.half_extents =
          size * (stretched ? stretch / std::min({stretch.x, stretch.y, stretch.z}) : Vec3{1, 1, 1});
      break;
    case Shape::capsule:
      body.radius = size;
      body.half_length = size * (stretched ? stretch.z * stretch.x / 4 : 1);
      if (room > 1) body.half_length = std::min(body.half_length, 0.95 * (room - 1) * size);
      break;
    case Shape::sphere:
      body.radius = size;
      break;
    case Shape::cylinder:
      shape_cylinder(body, size, stretched ? stretch : Vec3{1, 1, 1});
      break;
    case Shape::hull:
      shape_hull(draw, body, size, stretched ? stretch : Vec3{1, 1, 1});
      break;
    case Shape::compound:
      shape_compound(draw, body, size, stretched ? stretch : Vec3{1, 1, 1});
      break;
    case Shape::mesh:
    case Shape::heightfield:
    case Shape::plane:
      unknown_shape(shape);
  }
  draw_inertia(draw, body);
  return body;
}

Body wall(const char* name, const Quat& orientation) {
  return {
      .name = name, .shape = Shape::plane, .motion = Motion::fixed, .start = {.orientation = orientation}};
}

Body with_motion(Body body, Motion motion) {
  body.motion = motion;
  body.mass = 0;
  body.inertia = {};
  return body;
}

std::vector<Body> tiles_between(std::span<const double> xs, std::span<const double> ys, double thickness) {
  std::vector<Body> tiles;
  for (std::size_t i = 1; i < xs.size(); ++i) {
    for (std::size_t j = 1; j < ys.size(); ++j) {
      const Vec3 low{xs[i - 1], ys[j - 1], -thickness};
      const Vec3 high{xs[i], ys[j], 0};
      tiles.push_back({.name = "tile" + std::to_string(tiles.size()),
                       .shape = Shape::box,
                       .motion = Motion::fixed,
                       .half_extents = (high - low) / 2,
                       .start = {(high + low) / 2}});
    }
  }
  return tiles;
}

void draw_inertia(Draw& draw, Body& body) {
  const Vec3 solid = solid_inertia(body);
  // Scaling the second moments of mass along each axis keeps the inertia possible. A shell has 5/3.
  const Vec3 uneven{draw.scale(0.3, 1.6, 1), draw.scale(0.3, 1.6, 1), draw.scale(0.3, 1.6, 1)};
  const double half_trace = (solid.x + solid.y + solid.z) / 2;
  const Vec3 second{uneven.x * (half_trace - solid.x), uneven.y * (half_trace - solid.y),
                    uneven.z * (half_trace - solid.z)};
  const Vec3 lopsided{second.y + second.z, second.x + second.z, second.x + second.y};
  body.inertia = draw.one_of({solid, solid, solid, 5.0 / 3 * solid, uneven.x * solid, lopsided});
}

void make_isotropic(Body& body) {
  const double moment = std::max({body.inertia.x, body.inertia.y, body.inertia.z});
  body.inertia = {moment, moment, moment};
}

void skip_to(Draw& draw, std::size_t place) {
  while (draw.used() < place) draw.index(1);
}

std::vector<Shape> known_solids(const EngineInfo& engine) {
  std::vector<Shape> solids;
  for (const Shape shape :
       {Shape::sphere, Shape::box, Shape::capsule, Shape::cylinder, Shape::hull, Shape::compound}) {
    if (std::ranges::any_of(all_shapes(), [&](Shape other) { return engine.has_pair(shape, other); })) {
      solids.push_back(shape);
    }
  }
  return solids;
}

std::vector<Shape> moving_solids(const Draw& draw, const EngineInfo& engine) {
  std::vector<Shape> solids = known_solids(engine);
  std::erase_if(solids, [&](Shape shape) { return !allows(draw.ranges(), shape); });
  return solids;
}

std::optional<std::array<Shape, 2>> draw_pair(Draw& draw, const EngineInfo& engine,
                                              std::initializer_list<Shape> partners) {
  std::vector<std::array<Shape, 2>> pairs;
  for (const Shape solid : moving_solids(draw, engine)) {
    for (const Shape partner : partners) {
      if (engine.has_pair(solid, partner)) pairs.push_back({solid, partner});
    }
  }
  if (pairs.empty()) return std::nullopt;
  return pairs[draw.index(static_cast<int>(pairs.size()))];
}

EngineInfo with_only_pairs(EngineInfo engine, std::initializer_list<std::array<Shape, 2>> pairs) {
  std::vector<std::string> kept;
  for (const auto& [a, b] : pairs) {
    if (engine.has_pair(a, b)) kept.push_back(pair_name(a, b));
  }
  engine.pairs = std::move(kept);
  return engine;
}

Scene draw_viewpoint(Draw& draw, Scene scene, double size) {
  return draw_placed_viewpoint(draw, std::move(scene), size).scene;
}

PlacedScene draw_placed_viewpoint(Draw& draw, Scene scene, double size) {
  Transform view{.turn = draw.orientation()};
  const Vec3 offset = size * Vec3{draw.around_zero(3), draw.around_zero(3), draw.around_zero(3)};
  if (draw.chance(0.5)) view.offset = offset;
  std::vector<int> order(scene.bodies.size());
  std::iota(order.begin(), order.end(), 0);
  if (draw.chance(0.5)) std::ranges::reverse(order);
  // A reversal is its own inverse, so `order` also takes the new indices to the old.
  return {reordered(transformed(std::move(scene), view), order), order};
}

}  // namespace slipcheck
