// Long rest: a body that is set down in balance keeps its place and its energy, over 2,000 steps or more.
// After k steps, at the time t, every allowance (m) starts from
//
//   B = 8 (1 + μ) g h² + round(X, 0) + k ε x.
//
// 8 g h² is the settling of one body, as in `rest`. The support's coordinates X are rounded once, and the
// body's own, x, in every step. An unconverged solver may also leave the share tol of a step's fall at both
// ends of the contact in every step, so drift and sinking get C = 2 tol k g h².
//
// Drift, along the support, is at most B + C + D + 4 a c / (R − c):
//
// - What can roll or slide runs off along a normal that is wrong by θ, by D = θ g t² / 2. A box that friction
//   holds has D = 0. θ is round(1) on a plane, and round(X / R) on a ball of radius R. On a box it is
//   round(X / ℓ), plus twice the tilt of a sliding box, whose own face may give the normal. A normal that is
//   not a plane's, or between two balls, also gets tol.
// - A round body on top of a fixed ball is in unstable balance, and an error grows as cosh(t √(g / R)).
//   The run must end by t √(g / R) = 2, where that has multiplied its speed by sinh(2) / 2 < 2. So θ is
//   doubled there.
// - A slab of half height c, set down level with its centre a from the top of the ball, rocks through
//   the angle 2 a / (R − c) at the rate Ω = √(m g (R − c) / (I + m c²)). Semi-implicit Euler is stable up
//   to Ω h = 2, and the scene must keep to half of that. The centre sways by c times the angle, and twice
//   that is a chosen margin.
//
// Energy over weight may rise by B + a² / (R − c) + 2 θ D + (ε X / h)² / (2 g). The second term is twice the
// rocking's energy, of which a stepper misplaces the share Ω h / 2. θ D is the energy of running off, once as
// speed and once as height. The last is from undoing a rounded overlap in one step.
//
// Sinking counts from step 500 on, since `rest` judges how a body settles. It is at most B + C + 2 θ D, plus
// a² / (R − c) × (1 + k Ω² h²): a face that turns by φ in a step about its point of contact enters the ball
// by R φ² / 2.
//
// What is said of a box holds for any body on a face, and for any flat top.
//
// The symbols are listed in measure/allowance.hpp.

#include <algorithm>

#include "properties/generate/ground.hpp"
#include "properties/generate/two_body_scene.hpp"
#include "properties/measure/body_on_floor.hpp"
#include "properties/measure/geometry.hpp"
#include "properties/measure/tiled_floor.hpp"

namespace slipcheck::laws::long_rest {
namespace {

constexpr Quantity drift{"drift of a resting body", "m"};
constexpr Quantity gain{"energy that a resting body gained, over its weight", "m"};
constexpr Quantity sinking{"sinking of a body that had settled", "m"};

constexpr int least_steps = 2000;
constexpr int settled_step = 500;
constexpr double least_holding_friction = 0.1;
constexpr double most_unstable_growth = 2;  // of t √(g / R)

// Ω of the top of the file, for a body of this half height.
double rocking_rate(const Body& body, double height, double radius, double gravity) {
  const double moment = std::min({body.inertia.x, body.inertia.y, body.inertia.z});
  return std::sqrt(body.mass * gravity * (radius - height) / (moment + body.mass * height * height));
}

// Makes the support a ball, and the step short enough for it. Gravity weakens once the step is at its
// shortest.
void set_on_ball(Draw& draw, TwoBodyScene& draft) {
  World& world = draft.world();
  Body& body = draft.body();
  const double height = extent_along(body, body.start.orientation, -unit_z);
  const bool is_slab = lies_on_face(body, unit_z);
  const double radius = height * draw.scale(10, 500, 100);
  draft.support() = {.name = "globe", .motion = Motion::fixed, .radius = radius, .start = {{0, 0, -radius}}};
  const double gravity = draft.pressing();
  double longest = draw.uniform(0.99, 0.3) / rocking_rate(body, height, radius, gravity);
  if (!is_slab)
    longest = std::min(longest, 0.99 * most_unstable_growth * std::sqrt(radius / gravity) / world.steps);
  world.dt = step_for(draw, is_slab ? longest : std::min(world.dt, longest), 0);
  world.gravity = std::pow(std::min(1.0, longest / world.dt), 2) * world.gravity;
  const double offset = draw.uniform(0, 0.1) * std::min(world.friction, 1.0) * std::min(draft.size(), height);
  if (is_slab) body.start.position = offset * draw_heading(draw);
}

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  const std::optional<std::array<Shape, 2>> pair =
      draw_pair(draw, engine,
                {Shape::plane, Shape::box, Shape::sphere, Shape::cylinder, Shape::hull, Shape::compound,
                 Shape::mesh, Shape::heightfield});
  if (!pair) return std::nullopt;
  const auto [shape, support] = *pair;
  const double size = draw_size(draw);
  const double mass = draw_mass(draw);
  TwoBodyScene draft{
      {.world = draw_world(draw, size), .bodies = {wall("floor", {}), draw_body(draw, shape, size, mass)}}};
  World& world = draft.world();
  world.steps = least_steps;
  if (support == Shape::sphere) world.friction = draw_friction(draw, least_holding_friction);
  lay_flat(draw, draft);
  sometimes_lay_on_side(draw, draft.body());

  if (support == Shape::sphere) {
    set_on_ball(draw, draft);
  } else {
    const double slope = draw.uniform(0, 0.45) * world.friction;
    const Vec3 downhill = draw_heading(draw);
    if (draw.chance(0.4) && lies_on_face(draft.body(), unit_z) && world.friction >= least_holding_friction)
      world.gravity -= slope * world.gravity.z * downhill;
  }
  if (support != Shape::plane && support != Shape::sphere) {
    const double half_width = outer_radius(draft.body()) * draw.scale(4, 100, 10);
    const std::array edges{-half_width, half_width};
    draft.support() = tiles_between(edges, edges, size * draw.scale(1, 10, 2))[0];
    draft.support().name = "floor";
    draft.start().position = half_width / 4 * Vec3{draw.around_zero(1), draw.around_zero(1), 0};
    if (support != Shape::box) draft.support() = recast_box(draw, draft.support(), support, half_width / 4);
  }
  set_gap(draft, 0);
  return Trial{.scene = draw_viewpoint(draw, std::move(draft.scene), size)};
}

struct Balance {
  int body = 0;
  Vec3 normal;
  bool held = false;  // a box that friction keeps from sliding
  // Of a slab that rocks on a ball, in m, m and rad/s.
  double sway = 0;          // 4 a c / (R − c)
  double swing_height = 0;  // a² / (R − c)
  double rate = 0;          // Ω
};

bool read_balance_on_ball(const Scene& scene, const Body& body, const Body& globe, Balance& balance) {
  const double gravity = norm(scene.world.gravity);
  const double height = extent_along(body, body.start.orientation, -balance.normal);
  const Vec3 from_centre = body.start.position - globe.start.position;
  const double offset = norm(tangential(from_centre, balance.normal));
  const double lever = globe.radius - height;
  if (lever < height || dot(from_centre, balance.normal) < 0) return false;
  balance.rate = body.shape == Shape::sphere ? 0 : rocking_rate(body, height, globe.radius, gravity);
  if (balance.rate * scene.world.dt > 1) return false;
  if (!lies_on_face(body, balance.normal)) {
    const double time = scene.world.steps * scene.world.dt;
    return is_negligible(offset, globe.radius) &&
           time * std::sqrt(gravity / globe.radius) <= most_unstable_growth;
  }
  balance.sway = 4 * offset * height / lever;
  balance.swing_height = offset * offset / lever;
  // Rocking needs a friction of under a / c, and takes the point of contact up to 4 a from the centre.
  return balance.held && offset <= friction_between(scene, 0, 1) * height / 2 &&
         4 * offset < least_half_width(body, balance.normal);
}

bool is_balanced_on_flat(const Scene& scene, const Body& body, const Body& floor, const Balance& balance) {
  if (floor.shape != Shape::plane && (!is_inside_rim(floor, body.start.position, 2 * outer_radius(body)) ||
                                      dot(body.start.position - floor.start.position, balance.normal) < 0))
    return false;
  const double pressing = -dot(scene.world.gravity, balance.normal);
  const double slope = norm(tangential(scene.world.gravity, balance.normal)) / pressing;
  const double friction = friction_between(scene, 0, 1);
  if (is_negligible(slope, 1)) return true;
  return balance.held && slope <= friction / 2 &&
         is_safe_from_tipping(friction, extent_along(body, body.start.orientation, -balance.normal),
                              least_half_width(body, balance.normal),
                              (1 + friction) * pressing * scene.world.dt * scene.world.dt);
}

std::optional<Balance> read_balance(const Scene& scene) {
  const World& world = scene.world;
  if (scene.bodies.size() != 2 || world.steps < least_steps || !scene.loads.empty() || scales_masses(scene) ||
      restitution_between(scene, 0, 1) > 0)
    return std::nullopt;
  Balance balance{.body = is_dynamic(scene.bodies[0]) ? 0 : 1};
  const Body& body = scene.bodies[balance.body];
  const Body& support = scene.bodies[1 - balance.body];
  const bool on_ball = support.shape == Shape::sphere;
  balance.normal = on_ball ? direction(-world.gravity) : rotate(support.start.orientation, unit_z);
  balance.held =
      lies_on_face(body, balance.normal) && friction_between(scene, 0, 1) >= least_holding_friction;
  const double fall = -dot(world.gravity, balance.normal) * world.dt * world.dt;
  if (!is_dynamic(body) || support.motion != Motion::fixed || support.shape == Shape::capsule ||
      body.start.velocity != Vec3{} || body.start.angular_velocity != Vec3{} ||
      std::abs(gap_between(support, support.start, body, body.start)) >= fall / 4 ||
      !is_level(body, balance.normal))
    return std::nullopt;
  const bool is_balanced = on_ball ? read_balance_on_ball(scene, body, support, balance)
                                   : is_balanced_on_flat(scene, body, support, balance);
  return is_balanced ? std::optional(balance) : std::nullopt;
}

// θ of the top of the file, without the tilt.
double normal_error(const Body& body, const Body& support, const Magnitudes& sizes, const Judging& judging) {
  if (support.shape == Shape::plane) return rounding(judging, 1);
  if (support.shape != Shape::sphere)
    return rounding(judging, sizes.reach / sizes.size) + judging.iteration_tolerance;
  const double iterated = body.shape == Shape::sphere ? 0 : judging.iteration_tolerance;
  return most_unstable_growth * (rounding(judging, sizes.reach / support.radius) + iterated);
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const Scene& scene = trial.scene;
  const std::optional<Balance> balance = read_balance(scene);
  if (!balance)
    return undecided("the scene is not one body in balance on a floor or a large ball, for 2,000 steps");
  const Body& body = scene.bodies[balance->body];
  const Body& support = scene.bodies[1 - balance->body];
  const Magnitudes sizes = magnitudes(scene, {.states = {first_frame(scene)}});
  const double dt = scene.world.dt;
  const double gravity = norm(scene.world.gravity);
  const double fall = gravity * dt * dt;
  const double eps = epsilon(judging.precision);
  const double settling = 8 * (1 + friction_between(scene, 0, 1)) * fall + rounding(judging, sizes.reach, 0);
  const double own_reach = norm(body.start.position) + outer_radius(body);
  const double from_rounded_overlap = std::pow(eps * sizes.reach / dt, 2) / (2 * gravity);
  const double least_lean = normal_error(body, support, sizes, judging);
  const Vec3& settled = runs[0].states[settled_step][balance->body].position;

  Comparisons comparisons(judging, runs[0]);
  const std::optional<FlatTop> top = flat_top(support);
  const double radius = outer_radius(body);
  double tilt = 0;
  for (int step = 1; step <= scene.world.steps; ++step) {
    const BodyState& state = runs[0].states[step][balance->body];
    if (!balance->held && top && lies_on_face(body, balance->normal))
      tilt = std::max(tilt, tilt_since_start(body, state, balance->normal));
    const double lean = balance->held ? 0 : least_lean + 2 * tilt;
    const double base = settling + step * eps * own_reach;
    const double creep = 2 * judging.iteration_tolerance * step * fall;
    const double free_fall = fall * step * step / 2;
    const double run_off = lean * free_fall;

    const Vec3 moved = state.position - body.start.position;
    const double drift_allowance = base + creep + run_off + balance->sway;
    comparisons.at_most(drift, step, norm(tangential(moved, balance->normal)), 0, drift_allowance,
                        sizes.size);
    const double energy = kinetic_energy(body, state) / body.mass - dot(scene.world.gravity, moved);
    comparisons.at_most(gain, step, energy / gravity, 0,
                        base + balance->swing_height + 2 * lean * run_off + from_rounded_overlap, sizes.size);
    if (step > settled_step) {
      const double by_rocking = balance->swing_height * (1 + step * std::pow(balance->rate * dt, 2));
      comparisons.at_most(sinking, step, dot(settled - state.position, balance->normal), 0,
                          base + creep + 2 * lean * run_off + by_rocking, sizes.size);
    }
    if (step == least_steps) {
      comparisons.reach_if_sharp("resting", drift_allowance, free_fall);
      comparisons.reach(support.shape == Shape::sphere ? "on a ball" : "on a floor");
    }
    if (top &&
        !top->covers(rotate(inverse(support.start.orientation), state.position - support.start.position),
                     radius))
      break;
  }
  return comparisons.result(fall / sizes.size);
}

}  // namespace

Law law() {
  return {.name = "long-rest",
          .statement = "over 2,000 steps a resting body neither drifts, rolls off, sinks nor gains energy",
          .conditions =
              "One body in balance, without restitution, on a floor or on top of a fixed ball of radius R. A "
              "flat body may stand on a slope of up to μ / 2, or rock on the ball by up to a radian of its "
              "cycle a "
              "step. A round body on the ball is judged only in a run shorter than 2 √(R / g).",
          .allowance =
              "First order: 8 (1 + μ) g h² for settling, plus 2 × iteration tolerance × g h² a step, plus "
              "rounding and the rocking that the scene starts. What can roll or slide also gets θ g t² / 2, "
              "for the uncertainty θ of the normal.",
          .driver = "fall in a step over size",
          .regimes = {"resting"},
          .generate = generate,
          .measure = measure,
          .cost = 16,
          .symptom = "A body left at rest slowly drifts, sinks or starts to move"};
}

}  // namespace slipcheck::laws::long_rest
