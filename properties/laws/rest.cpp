// Rest: a stack in balance has the solution v = ω = 0, so no body moves. A body on a face that friction holds
// is judged by its displacement and by ℓ times its angle of turn. Any other body can roll or slide off on the
// least tilt, so only its height counts.
//
// An engine that makes contacts only on overlap finds the stack from the floor up, while all that is above
// still falls. Suppose that it needs two steps for each level, one to find a first point and one to find
// the whole face. That number is a chosen model of such engines. For n bodies and the floor, the fall then
// lasts 2 (n + 1) h and covers
//
//   g (2 (n + 1) h)² / 2 = 2 (n + 1)² g h².
//
// An unconverged solver may also leave the share tol of one step's fall, g h², at every level and in every
// step. So after k steps the allowance (m) is
//
//   (2 (n + 1)² + tol (n + 1) k) g h² + round(X, k).
//
// The symbols are listed in measure/allowance.hpp.

#include <algorithm>

#include "properties/generate/two_body_scene.hpp"
#include "properties/measure/body_on_floor.hpp"
#include "properties/measure/geometry.hpp"
#include "properties/measure/tiled_floor.hpp"
#include "scene/materials.hpp"

namespace slipcheck::laws::rest {
namespace {

constexpr Quantity drift{"displacement", "m"};
constexpr double largest_mass_ratio = 100;

constexpr double steps_to_find_a_level = 2;
constexpr double fall_per_level_squared = steps_to_find_a_level * steps_to_find_a_level / 2;  // of g h²

// The next body up: on a box or a cap any shape, within its middle; on a ball only a ball, exactly above.
Body draw_level(Draw& draw, const Body& below, Shape shape, double size, double mass) {
  Body body = draw_body(draw, shape, size, mass);
  const Vec3 yaw = draw_heading(draw);
  const Vec3 shift = size / 12 * Vec3{draw.around_zero(1), draw.around_zero(1), 0};
  const bool untidy = draw.chance(0.6) && lies_on_face(below, unit_z);
  if (!is_basic(shape)) {
    shape_with_foot(draw_side_tape(draw), body, size, shape == Shape::cylinder ? 1.5 : 1, Footing::any);
    draw_inertia(draw, body);
  }
  sometimes_lay_on_side(draw, body);
  if (untidy) body.start.orientation = rotation({0, 0, std::atan2(yaw.y, yaw.x)}) * body.start.orientation;
  if (shape == Shape::box) {
    body.half_extents.z = inner_radius(body);
    draw_inertia(draw, body);
  }
  const double rise = extent_along(below, below.start.orientation, unit_z) +
                      extent_along(body, body.start.orientation, -unit_z);
  body.start.position = below.start.position + rise * unit_z + (untidy ? shift : Vec3{});
  return body;
}

Shape draw_top_shape(Draw& draw, const EngineInfo& engine, Shape below) {
  std::vector shapes{below, below, Shape::sphere};
  for (const Shape shape : {Shape::cylinder, Shape::hull, Shape::compound}) {
    if (engine.has_pair(shape, below)) shapes.push_back(shape);
  }
  return shapes[draw.index(static_cast<int>(shapes.size()))];
}

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<TwoBodyScene> draft =
      draw_two_body_scene(draw, engine,
                          {Shape::box, Shape::box, Shape::box, Shape::sphere, Shape::capsule, Shape::cylinder,
                           Shape::hull, Shape::compound},
                          Supports::floors);
  if (!draft) return std::nullopt;
  World& world = draft->world();
  world.friction = draw_friction(draw, 0.1);
  world.steps = 50;
  const double size = draft->size();
  const double spread = mass_spread(draw, largest_mass_ratio);
  const double lightest = draw_lightest_mass(draw, spread, 1);
  const auto draw_level_mass = [&] {
    const double any = draw.scale(1, spread, 1);
    return lightest * draw.one_of({1.0, any, any, spread});
  };
  std::vector<Body>& bodies = draft->scene.bodies;
  bodies[1] = draw_level(draw, {}, bodies[1].shape, size, draw_level_mass());
  for (int more = draw.index(5); more > 0; --more) {
    const Body& below = bodies.back();
    const bool is_flat =
        (below.shape == Shape::box || below.shape == Shape::cylinder) && lies_on_face(below, unit_z);
    const Shape shape = is_flat && more == 1 ? draw_top_shape(draw, engine, below.shape) : below.shape;
    const bool stacks = is_flat || (below.shape == Shape::sphere && bodies[0].shape == Shape::plane);
    const auto meets = [&](const Body& body) {
      return engine.has_pair(shape, is_dynamic(body) ? body.shape : draft->support_shape());
    };
    if (!stacks || !std::ranges::all_of(bodies, meets)) break;
    bodies.push_back(draw_level(draw, below, shape, size, draw_level_mass()));
    bodies.back().name += std::to_string(bodies.size() - 1);
  }
  // A column of balls is in balance only while it is exactly upright.
  if (bodies.size() > 2 && bodies[1].shape == Shape::sphere) return Trial{.scene = std::move(draft->scene)};
  if (bodies.size() == 2) {
    world.restitution_threshold = 4 * draft->pressing() * world.dt;
    world.restitution = draw_restitution(draw, engine);
  }
  return finish(draw, engine, std::move(*draft));
}

// Whether `body` stays put above `base`, which is anywhere beneath it in the stack.
bool is_balanced_on(const Body& base, const Body& body, const Vec3& up) {
  const double offset = norm(tangential(body.start.position - base.start.position, up));
  if (!is_basic(base.shape) && !is_dynamic(base) && flat_top(base))
    return is_negligible(norm(rotate(base.start.orientation, unit_z) - up), 1) &&
           is_inside_rim(base, body.start.position, outer_radius(body));
  switch (base.shape) {
    case Shape::box:
    case Shape::cylinder:
      return offset < least_half_width(base, up) / 2 &&
             (!is_dynamic(base) || offset < inner_radius(body) / 2);
    case Shape::capsule:
    case Shape::hull:
    case Shape::compound:
    case Shape::mesh:
    case Shape::heightfield:
      return false;
    case Shape::plane:
      return true;
    case Shape::sphere:
      return body.shape == Shape::sphere && up == unit_z && offset == 0;
  }
  unknown_shape(base.shape);
}

// The bodies from the floor up, if they are one stack in balance; else none.
std::vector<int> read_stack(const Scene& scene) {
  const Vec3 up = direction(-scene.world.gravity);
  const double fall = norm(scene.world.gravity) * scene.world.dt * scene.world.dt;
  std::vector<int> stack;
  stack.reserve(scene.bodies.size());
  for (int index = 0; index < static_cast<int>(scene.bodies.size()); ++index) stack.push_back(index);
  std::ranges::sort(stack, {}, [&](int index) { return dot(scene.bodies[index].start.position, up); });
  for (std::size_t level = 0; level < stack.size(); ++level) {
    const Body& body = scene.bodies[stack[level]];
    if (is_dynamic(body) != (level > 0) || !is_level(body, up) || body.start.velocity != Vec3{} ||
        body.start.angular_velocity != Vec3{})
      return {};
    if (level == 0) continue;
    const Body& below = scene.bodies[stack[level - 1]];
    if (std::abs(gap_between(below, below.start, body, body.start)) > fall / 4) return {};
    if (below.shape == Shape::plane && !is_negligible(norm(rotate(below.start.orientation, unit_z) - up), 1))
      return {};
    for (std::size_t lower = 0; lower < level; ++lower) {
      if (!is_balanced_on(scene.bodies[stack[lower]], body, up)) return {};
    }
  }
  return stack;
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const Scene& scene = trial.scene;
  const World& world = scene.world;
  const std::vector<int> stack = read_stack(scene);
  const double kick = norm(world.gravity) * world.dt;
  const bool bounces =
      stack.size() > 1 &&
      restitution_between(scene, stack[0], stack[1]) + (stack.size() > 2 ? most_restitution(scene) : 0) > 0 &&
      (stack.size() > 2 || world.restitution_threshold < 2 * kick);
  if (stack.size() < 2 || kick == 0 || !scene.loads.empty() || scales_masses(scene) || bounces ||
      mass_ratio(scene) > 1.001 * largest_mass_ratio) {
    return undecided("the scene is not a balanced stack at rest, with mass ratios up to 100 and no bounce");
  }
  const Magnitudes sizes = magnitudes(scene, runs[0]);
  const Vec3 up = direction(-world.gravity);
  const auto levels = static_cast<double>(stack.size());
  Comparisons comparisons(judging, runs[0]);
  for (int step = 1; step <= world.steps; ++step) {
    const double allowance =
        (fall_per_level_squared * levels * levels + judging.iteration_tolerance * levels * step) * kick *
            world.dt +
        rounding(judging, sizes.reach, step);
    for (std::size_t level = 1; level < stack.size(); ++level) {
      const Body& body = scene.bodies[stack[level]];
      const BodyState& state = runs[0].states[step][stack[level]];
      const Vec3 moved = state.position - body.start.position;
      // What can roll or slide freely runs off on the least tilt, so only its height counts.
      const bool held =
          lies_on_face(body, up) && friction_between(scene, stack[level - 1], stack[level]) >= 0.1;
      const double turned =
          inner_radius(body) * norm(rotation_vector(state.orientation * inverse(body.start.orientation)));
      comparisons.at_most(drift.of(level), step,
                          held ? std::max(norm(moved), turned) : std::abs(dot(moved, up)), 0, allowance,
                          inner_radius(body));
    }
    comparisons.reach_if_sharp("resting", allowance, step * step * kick * world.dt / 2);
  }
  comparisons.reach(stack.size() > 2 ? "stack" : "one body");
  return with_mass_ratio(comparisons.result(mass_ratio(scene)), scene, judging);
}

}  // namespace

Law law() {
  return {
      .name = "rest",
      .statement = "bodies and stacks at rest stay there",
      .conditions = "One stack in balance, mass ratios up to 100. For a round body only the height counts.",
      .allowance =
          "First order: 2 (n + 1)² g h² for n bodies, since an engine that makes contacts on overlap may "
          "need two steps to find each level's face while the rest falls; plus iteration tolerance × g h² a "
          "level and step.",
      .driver = "mass ratio",
      .regimes = {"resting"},
      .generate = generate,
      .measure = measure,
      .symptom = "A resting body or stack sinks or shifts"};
}

}  // namespace slipcheck::laws::rest
