#include "properties/generate/passing_scene.hpp"

#include <algorithm>

#include "properties/generate/ground.hpp"
#include "properties/generate/placement.hpp"
#include "properties/measure/geometry.hpp"
#include "properties/measure/mechanics.hpp"

namespace slipcheck {
namespace {

// Two to six tiles around the origin. They are flush, or some are a little or clearly lower.
std::vector<Body> draw_tiled_floor(Draw& draw, double size) {
  const double half_width = size * draw.scale(8, 60, 20);
  std::vector<double> xs{-half_width, size * draw.around_zero(2), half_width};
  std::vector<double> ys{-half_width, half_width};
  const double second_seam = xs[1] + size * draw.scale(0.3, 5, 2);
  const double cross_seam = size * draw.around_zero(2);
  if (draw.chance(0.4)) xs.insert(xs.begin() + 2, second_seam);
  if (draw.chance(0.5)) ys.insert(ys.begin() + 1, cross_seam);
  std::vector<Body> tiles = tiles_between(xs, ys, size * draw.scale(0.2, 10, 2));
  const double drop = size * draw.scale(1e-4, 1, 0.1);
  const bool has_steps = draw.chance(0.3);
  for (Body& tile : tiles) tile.start.position.z -= draw.chance(0.5) && has_steps ? drop : 0;
  return tiles;
}

// Two to four fixed solids in any attitude, which may overlap each other, and often a floor under them.
std::vector<Body> draw_fixed_solids(Draw& draw, const EngineInfo& engine, Shape moving, double size) {
  std::vector<Shape> shapes = known_solids(engine);
  std::erase_if(shapes, [&](Shape shape) { return !engine.has_pair(moving, shape); });
  std::vector<Body> solids;
  for (int left = shapes.empty() ? 0 : 2 + draw.index(3); left > 0; --left) {
    const Shape shape = shapes[draw.index(static_cast<int>(shapes.size()))];
    Body solid = with_motion(draw_body(draw, shape, size * draw.scale(0.3, 3, 1), 1), Motion::fixed);
    solid.name = "fixed" + std::to_string(solids.size());
    solid.start.position = size * Vec3{draw.around_zero(4), draw.around_zero(4), draw.around_zero(1)};
    solid.start.orientation = draw.orientation();
    solids.push_back(std::move(solid));
  }
  if (draw.chance(0.6) && engine.has_pair(moving, Shape::plane)) solids.push_back(wall("floor", {}));
  return solids;
}

// The direction in which the body's least gap grows fastest.
Vec3 away_from_nearest(const Scene& scene, Body body) {
  const double gap = clearance(scene, body);
  const Vec3 place = body.start.position;
  Vec3 slope;
  for (int axis = 0; axis < 3; ++axis) {
    body.start.position = place;
    body.start.position[axis] += 1e-6 * inner_radius(body);
    slope[axis] = clearance(scene, body) - gap;
  }
  return direction(slope);
}

// Sends the last body along the surface that is nearest to it, so that it slides, grazes or just misses. If
// there is room, it starts a little before that place.
void send_past(Draw& draw, Scene& scene, double speed) {
  Body body = std::move(scene.bodies.back());
  scene.bodies.pop_back();
  const Vec3 any = draw.unit_vector();
  const Vec3 heading = any + 0.1 * draw_heading(draw);  // so that z, the commonest normal, leaves a direction
  body.start.velocity = speed * direction(tangential(heading, away_from_nearest(scene, body)));
  Body earlier = body;
  earlier.start = coasted(body.start, -draw.uniform(0, 2.5) * scene.world.dt);
  // There is room under a surface too, but a body may meet it only from above.
  const bool is_over_surface = std::ranges::any_of(scene.bodies, is_surface, &Body::shape);
  const bool has_room = (!is_over_surface || is_negligible(body.start.velocity.z, 1000 * speed)) &&
                        clearance(scene, earlier) >= std::min(0.0, clearance(scene, body));
  scene.bodies.push_back(has_room ? earlier : body);
}

std::optional<Scene> draw_passing_scene(Draw& draw, const EngineInfo& engine, Surroundings surroundings) {
  const std::vector<Shape> solids = moving_solids(draw, engine);
  if (solids.empty()) return std::nullopt;
  Shape shape = solids[draw.index(static_cast<int>(solids.size()))];
  BodyRanges ranges{.size = draw_size(draw),
                    .mass_range = mass_spread(draw, draw.one_of({10.0, usual_mass_ratio}))};
  ranges.mass = draw_lightest_mass(draw, ranges.mass_range, 0.02);
  Scene scene{.world = draw_world(draw, ranges.size)};
  World& world = scene.world;
  const bool is_fast = draw.chance(0.4);
  const double travel = is_fast ? draw_fast_travel(draw, ranges.size, world)
                                : world.dt * draw_speed(draw, ranges.size, world.dt);
  ranges.speed = travel / world.dt;
  world.steps = 4 + draw.index(is_fast ? 8 : 21);
  world.restitution = draw.chance(0.5) ? draw_restitution(draw, engine) : 0;
  world.spinning_friction = draw_spinning_friction(draw, engine, ranges.size);
  world.rolling_friction = draw_rolling_friction(draw, engine, ranges.size);

  const int layout = surroundings == Surroundings::none ? 0 : draw.index(5);
  const bool is_tiled = layout > 2 && engine.has_pair(shape, Shape::box);
  if (std::optional<Body> ground =
          layout > 0 ? sometimes_draw_ground(draw, engine, shape, ranges.size) : std::nullopt)
    scene.bodies = {std::move(*ground)};
  else if (layout > 0)
    scene.bodies =
        is_tiled ? draw_tiled_floor(draw, ranges.size) : draw_fixed_solids(draw, engine, shape, ranges.size);
  const bool supported = !scene.bodies.empty();
  ranges.stacked = draw.chance(is_tiled ? 0.7 : 0.2);
  for (int left = (supported ? 1 : 2) + draw.index(4); left > 0; --left) {
    const bool passes = draw.chance(0.6) && !scene.bodies.empty();
    BodyRanges own = ranges;
    own.touching = draw.chance(is_tiled ? 0.7 : 0.2);
    // This speed sets the gap and the spin, which for a near miss are small beside its travel.
    own.speed *= passes ? draw.scale(0.001, 0.3, 0.01) : 1;
    add_body(draw, scene, shape, own, supported);
    if (passes) send_past(draw, scene, ranges.speed);
    const std::vector<Shape> shapes = compatible_shapes(draw, engine, scene);
    if (shapes.empty()) break;
    shape = shapes[draw.index(static_cast<int>(shapes.size()))];
  }
  if (scene.bodies.size() < 2) return std::nullopt;
  return draw_viewpoint(draw, std::move(scene), ranges.size);
}

}  // namespace

std::optional<Scene> sometimes_draw_passing_scene(Draw& draw, const EngineInfo& engine,
                                                  Surroundings surroundings) {
  Draw at_choice = draw;
  skip_to(at_choice, passing_choice);
  if (!at_choice.chance(0.4)) return std::nullopt;
  Draw own = draw;
  std::optional<Scene> scene = draw_passing_scene(own, engine, surroundings);
  // A tape is saved as far as it was read, and must include that choice.
  if (scene) draw = at_choice;
  return scene;
}

}  // namespace slipcheck
