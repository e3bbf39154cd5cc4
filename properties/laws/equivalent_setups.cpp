// Equivalent setups: two descriptions of the same physics give the same motion. At every step the twin's
// states, marked with a prime, must be
//
//   x' = x,    v' = v,    ω' = ω.
//
// The parameter `setup` says how the twin is described:
//
//   0  Each static body is kinematic, with zero velocity.
//   1  Gravity is zero, and each dynamic body has the load m g.
//   2  μ and e are in a pair override, and the world has other values.
//   3  Each body has its own x and y axes exchanged, and is turned a quarter turn to make up for it.
//
// measure/twins.hpp derives the allowance, and says where the comparison ends.

#include <algorithm>

#include "properties/generate/unique_solution_scene.hpp"
#include "properties/measure/mechanics.hpp"
#include "properties/measure/transform.hpp"
#include "properties/measure/twins.hpp"

namespace slipcheck::laws::equivalent_setups {
namespace {

// The values of the parameter `setup`.
enum Setup { kinematic_support, gravity_as_load, pair_override, same_shapes_turned };

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Trial> trial = draw_unique_solution_trial(draw, engine);
  if (!trial) return std::nullopt;
  const Scene& scene = trial->scene;
  std::vector<Setup> setups;
  if (engine.has_feature("kinematic") && !std::ranges::all_of(scene.bodies, is_dynamic))
    setups.insert(setups.end(), 2, kinematic_support);
  if (engine.has_feature("loads") && scene.world.gravity != Vec3{})
    setups.insert(setups.end(), 2, gravity_as_load);
  if (engine.has_feature("pair_overrides") && scene.bodies.size() == 2) setups.push_back(pair_override);
  setups.push_back(same_shapes_turned);
  trial->parameters["setup"] = setups[draw.index(static_cast<int>(setups.size()))];
  return trial;
}

// The same solid from another description: a quarter turn about its own z, with x and y exchanged.
void turn_description(Body& body) {
  const Quat quarter_turn = normalized({1, 0, 0, 1});
  switch (body.shape) {
    case Shape::box:
      std::swap(body.half_extents.x, body.half_extents.y);
      break;
    case Shape::hull:
    case Shape::compound:
    case Shape::mesh:
      move_frame(body, {}, quarter_turn);
      std::swap(body.inertia.x, body.inertia.y);
      return;
    case Shape::heightfield:
      // A quarter turn would change the diagonal of its cells, so it gets two.
      std::ranges::reverse(body.heights);
      std::ranges::for_each(body.heights, std::ranges::reverse);
      body.start.orientation = body.start.orientation * quarter_turn;
      break;
    case Shape::capsule:
    case Shape::cylinder:
    case Shape::plane:
    case Shape::sphere:
      break;  // symmetric about z
  }
  std::swap(body.inertia.x, body.inertia.y);
  body.start.orientation = body.start.orientation * quarter_turn;
}

Twin twin(const Trial& trial) {
  Scene scene = trial.scene;
  World& world = scene.world;
  const double setup = trial.parameter("setup", kinematic_support);
  const auto is = [&](Setup kind) { return setup == static_cast<double>(kind); };
  for (int index = 0; index < static_cast<int>(scene.bodies.size()); ++index) {
    Body& body = scene.bodies[index];
    if (is(kinematic_support) && !is_dynamic(body)) body.motion = Motion::kinematic;
    if (is(gravity_as_load) && is_dynamic(body))
      scene.loads.push_back({.body = index, .force = body.mass * world.gravity, .to_step = world.steps});
    if (is(same_shapes_turned)) turn_description(body);
  }
  if (is(gravity_as_load)) world.gravity = {};
  if (is(pair_override) && scene.bodies.size() == 2 && !scales_masses(scene)) {
    scene.pairs = {{.bodies = {1, 0},
                    .friction = friction_between(scene, 0, 1),
                    .restitution = restitution_between(scene, 0, 1)}};
    world.friction += 0.5;
    world.restitution /= 2;
  }
  return {.scene = std::move(scene)};
}

}  // namespace

Law law() {
  return with_twin(
      {.name = "equivalent-setups",
       .statement = "a static floor equals a kinematic one at rest, and gravity equals a load",
       .conditions =
           "`setup` is 0 for a kinematic support, 1 for gravity as a load, 2 for the world's values as a "
           "pair override, and 3 for each shape described with its x and y axes exchanged. ",
       .driver = "setup",
       .generate = generate,
       .parameters = {"setup"},
       .symptom = "Two ways to set up the same scene give different results"},
      twin);
}

}  // namespace slipcheck::laws::equivalent_setups
