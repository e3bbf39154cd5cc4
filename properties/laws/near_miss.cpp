// Near miss: bodies whose paths stay clear of each other exchange no impulse. So each moves as it does when
// it is run alone, whatever damping, caps or gyroscopic term the engine has:
//
//   v(k) = v_alone(k),    ω(k) = ω_alone(k).
//
// Both runs do the same arithmetic, so the allowance is round(V, k) for v, and κ times that for r ω.
//
// The paths are those of the bodies alone, joined by straight lines and steady turns. They must stay clear
// for a step beyond the run, since an engine may look that far ahead. A first-order engine may take another
// curve through the same frames, so clear means a gap of more than
//
//   h² (g + Σ ω (r ω + 2 u)) + ℓ / 1000 + round(X, 0).
//
// - g h² is the distance between the explicit and the semi-implicit step. Two dynamic bodies fall alike, and
//   then g is left out.
// - An engine may follow a corner along its tangent, and hold a face still while it turns. With u the
//   relative speed, that errs by half of the centripetal and Coriolis terms, h² (r ω² + 2 ω u) / 2, for each
//   body that is not a ball. Taking them whole is a chosen margin.
// - ℓ / 1000 is chosen: an engine may take so small a gap for touching.
//
// The symbols are listed in measure/allowance.hpp.

#include <fmt/format.h>

#include <algorithm>

#include "properties/generate/ground.hpp"
#include "properties/generate/parts.hpp"
#include "properties/measure/comparisons.hpp"
#include "properties/measure/geometry.hpp"
#include "properties/measure/mechanics.hpp"
#include "properties/measure/paths.hpp"
#include "scene/shapes/shapes.hpp"

namespace slipcheck::laws::near_miss {
namespace {

constexpr Quantity velocity{"change of velocity of a body that is missed", "m/s"};
constexpr Quantity spin{"change of angular velocity of a body that is missed", "rad/s"};

constexpr double touching_share = 1e-3;  // of ℓ

// m/s²: the gravity that moves one body against the other.
double relative_gravity(const Scene& scene) {
  return std::ranges::all_of(scene.bodies, is_dynamic) ? 0 : norm(scene.world.gravity);
}

double relative_speed(const Frame& frame) { return norm(frame[1].velocity - frame[0].velocity); }

// The gap at the top of the file, for the step that ends in `frame`.
double doubtful_gap(const Scene& scene, const Frame& frame, const Magnitudes& sizes, const Judging& judging) {
  double curving = relative_gravity(scene);
  for (std::size_t i = 0; i < frame.size(); ++i) {
    if (scene.bodies[i].shape == Shape::sphere) continue;
    const double rate = norm(frame[i].angular_velocity);
    curving += rate * (outer_radius(scene.bodies[i]) * rate + 2 * relative_speed(frame));
  }
  return scene.world.dt * scene.world.dt * curving + touching_share * sizes.size +
         rounding(judging, sizes.reach, 0);
}

// Whether the gap stays above `gain` times the doubtful one, plus `more`.
bool paths_are_clear(const Scene& scene, const Trajectory& paths, const Judging& judging, double gain = 1,
                     double more = 0) {
  const Magnitudes sizes = magnitudes(scene, paths);
  for (std::size_t step = 1; step < paths.states.size(); ++step) {
    const Frame& from = paths.states[step - 1];
    const Frame& to = paths.states[step];
    if (!stays_clear({scene.bodies[0], from[0], to[0]}, {scene.bodies[1], from[1], to[1]},
                     gain * doubtful_gap(scene, to, sizes, judging) + more))
      return false;
  }
  return true;
}

// Exact for the steady spins that are drawn here.
BodyState flown(const Body& body, const Vec3& gravity, double time) {
  BodyState state = coasted(body.start, time);
  if (!is_dynamic(body)) return state;
  state.position += time * time / 2 * gravity;
  state.velocity += time * gravity;
  return state;
}

// The point of a solid that lies furthest along `way`, from its centre.
Vec3 furthest_along(const Body& body, const Vec3& way) {
  const Vec3 unit = direction(way);
  return std::ranges::max(low_points(body, {.orientation = body.start.orientation}, -unit), {},
                          [&](const Vec3& point) { return dot(point, unit); });
}

Body draw_obstacle(Draw& draw, const EngineInfo& engine, Shape shape, double size) {
  if (shape == Shape::plane) return wall("floor", {});
  if (is_surface(shape)) return draw_bumps(draw, shape, size);
  const double own_size = draw_related_size(draw, size, 1, 5);
  const double mass = draw_mass(draw);
  Body obstacle = draw_body(draw, shape, own_size, mass);
  obstacle.name = "obstacle";
  const Motion driven = engine.has_feature("kinematic") ? Motion::kinematic : Motion::fixed;
  const Motion motion = draw.one_of({Motion::fixed, Motion::fixed, Motion::dynamic, Motion::dynamic, driven});
  return motion == Motion::dynamic ? obstacle : with_motion(std::move(obstacle), motion);
}

void draw_attitude(Draw& draw, Body& body, bool aligned, double dt) {
  const Quat any = draw.orientation();
  const Vec3 axis = draw.unit_vector();
  const double turn = draw.scale(0.002, 0.3, 0.01);  // rad a step
  const bool spins = draw.chance(0.4) && is_dynamic(body);
  if (!aligned && model_of(body.shape).solid) body.start.orientation = any;
  if (!spins) return;
  make_isotropic(body);
  body.start.angular_velocity = turn / dt * (aligned ? unit_z : axis);
}

// Puts the body's lowest point on the obstacle's highest, at the origin, and moving past it along x. Where
// level faces leave a choice, these are the corners that come together first.
void arrange_graze(Body& obstacle, Body& body, double speed) {
  constexpr double lean = 1e-6;
  const Vec3 top = furthest_along(obstacle, {-lean, lean * lean, 1});
  const Vec3 bottom = furthest_along(body, {lean, lean * lean, -1});
  obstacle.start.position = -top;
  body.start.position = -bottom;
  const Vec3 by_spins =
      cross(obstacle.start.angular_velocity, top) - cross(body.start.angular_velocity, bottom);
  body.start.velocity = {speed, 0, by_spins.z};
}

// The scene that reaches the poses of `graze` after `lead` seconds, but with the body higher by at least
// `gap`, and by as much more as its whole path needs.
Scene lifted_clear(const Scene& graze, double lead, double gap) {
  const World& world = graze.world;
  // A stepper's parabola is off by up to g t h / 2.
  const double off_course = relative_gravity(graze) * (world.steps + 1) * world.dt * world.dt / 2;
  for (;; gap *= 1.3) {
    Scene scene = graze;
    scene.bodies[1].start.position.z += gap;
    for (Body& body : scene.bodies) body.start = flown(body, world.gravity, -lead);
    Trajectory paths;
    for (int step = 0; step <= world.steps + 1; ++step) {
      paths.states.push_back({flown(scene.bodies[0], world.gravity, step * world.dt),
                              flown(scene.bodies[1], world.gravity, step * world.dt)});
    }
    if (paths_are_clear(scene, paths, {}, 1.5, off_course)) return scene;
  }
}

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  const std::optional<std::array<Shape, 2>> pair =
      draw_pair(draw, engine,
                {Shape::sphere, Shape::box, Shape::capsule, Shape::plane, Shape::cylinder, Shape::hull,
                 Shape::compound, Shape::mesh, Shape::heightfield});
  if (!pair) return std::nullopt;
  const double size = draw_size(draw);
  const double mass = draw_mass(draw);
  Scene scene{
      .world = draw_world(draw, size),
      .bodies = {draw_obstacle(draw, engine, (*pair)[1], size), draw_body(draw, (*pair)[0], size, mass)}};
  World& world = scene.world;
  const double slow = draw_slow_travel(draw, size);
  const double fast = draw_fast_travel(draw, size, world);
  const double travel = draw.chance(0.4) ? fast : std::min(slow, fast);
  world.restitution = draw.chance(0.3) ? draw_restitution(draw, engine) : 0;
  const Vec3 gravity = norm(world.gravity) * draw.unit_vector();
  world.gravity = draw.chance(0.3) ? gravity : Vec3{};

  const bool aligned = draw.chance(0.3);
  for (Body& body : scene.bodies) draw_attitude(draw, body, aligned, world.dt);
  arrange_graze(scene.bodies[0], scene.bodies[1], travel / world.dt);
  const Vec3 drift{-draw.uniform(0, 1) * travel / world.dt, 0, 0};
  if (scene.bodies[0].motion != Motion::fixed) {
    for (Body& body : scene.bodies) body.start.velocity += drift;
  }
  const double lead_steps = draw.uniform(1.5, 3.5);
  world.steps = static_cast<int>(lead_steps) + 2 + draw.index(4);
  const double gap = std::max(size, travel) * draw.scale(0.002, 0.1, 0.01);
  return Trial{.scene = draw_viewpoint(draw, lifted_clear(scene, lead_steps * world.dt, gap), size)};
}

bool is_a_free_pair(const Scene& scene) {
  const auto is_turned = [](const Body& body) {
    return !is_dynamic(body) && body.start.angular_velocity != Vec3{};
  };
  return scene.bodies.size() == 2 && scene.loads.empty() && std::ranges::any_of(scene.bodies, is_dynamic) &&
         std::ranges::none_of(scene.bodies, is_turned);
}

// After the trial's own scene, each dynamic body alone.
std::vector<Scene> scenes(const Trial& trial, const Judging& /*judging*/) {
  std::vector all{trial.scene};
  if (!is_a_free_pair(trial.scene)) return all;
  for (const Body& body : trial.scene.bodies) {
    if (!is_dynamic(body)) continue;
    all.push_back({.world = trial.scene.world, .bodies = {body}});
    ++all.back().world.steps;
  }
  return all;
}

Trajectory paths_alone(const Scene& scene, std::span<const Trajectory> alone) {
  Trajectory paths;
  for (int step = 0; step <= scene.world.steps + 1; ++step) {
    Frame& frame = paths.states.emplace_back();
    std::size_t run = 0;
    for (const Body& body : scene.bodies)
      frame.push_back(is_dynamic(body) ? alone[run++].states[step][0]
                                       : coasted(body.start, step * scene.world.dt));
  }
  return paths;
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const Scene& scene = trial.scene;
  if (!is_a_free_pair(scene))
    return undecided("the scene is not two bodies without loads or a turning support");
  const Trajectory paths = paths_alone(scene, runs.subspan(1));
  if (!paths_are_clear(scene, paths, judging)) return undecided("the bodies' paths are not surely clear");

  const Magnitudes sizes = magnitudes(scene, paths);
  const double speed = speed_in_play(sizes);
  Comparisons comparisons(judging, runs[0]);
  int parting = 0;  // the first step with a failure
  for (int step = 1; step <= scene.world.steps; ++step) {
    const double allowance = rounding(judging, sizes.speed, step);
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
      const Body& body = scene.bodies[i];
      if (!is_dynamic(body)) continue;
      const BodyState& state = runs[0].states[step][i];
      const BodyState& alone = paths.states[step][i];
      const double velocity_change = norm(state.velocity - alone.velocity);
      const double spin_change = norm(state.angular_velocity - alone.angular_velocity);
      comparisons.at_most(velocity.of(i), step, velocity_change, 0, allowance, speed);
      comparisons.plot(spin.of(i), step, spin_change);
      if (velocity_change > allowance && parting == 0) parting = step;
      // An impulse changes both, and the velocity tells of it more plainly.
      if (parting > 0) continue;
      comparisons.at_most(spin.of(i), step, spin_change, 0,
                          inertia_ratio(body) * allowance / outer_radius(body), speed / outer_radius(body));
    }
  }

  const double travel = scene.world.dt * relative_speed(paths.states[0]);
  if (!paths_are_clear(scene, paths, judging, 1, travel / 2)) {
    comparisons.reach(travel < sizes.size / 2 ? "slow" : "fast");
    const auto spins = [](const Body& body) { return body.start.angular_velocity != Vec3{}; };
    if (std::ranges::any_of(scene.bodies, spins)) comparisons.reach("spinning");
  }
  Measure result = comparisons.result(travel / sizes.size);
  if (wants_contact(result, judging) && parting > 0) {
    const Frame& before = runs[0].states[parting - 1];
    result.contact = fmt::format("gap {:.4g} mm before step {}, which gave the first impulse",
                                 1000 * least_gap(scene, before, HUGE_VAL), parting);
  }
  return result;
}

}  // namespace

Law law() {
  return {.name = "near-miss",
          .statement = "bodies whose paths stay clear of each other keep their velocities",
          .conditions =
              "Two bodies without loads. Each is also run alone, and those paths stay apart, for a step "
              "beyond the run, by more than a thousandth of the size plus h² (g + ω (r ω + 2 u)), which is "
              "how far first-order paths can differ at the relative speed u.",
          .allowance = "Exact: the rounding of the velocities, against those of each body alone.",
          .driver = "travel in a step over size",
          .regimes = {"slow", "fast", "spinning"},
          .generate = generate,
          .measure = measure,
          .scenes = scenes,
          .symptom = "A body is deflected by one that it does not touch"};
}

}  // namespace slipcheck::laws::near_miss
