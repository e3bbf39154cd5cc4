#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/generate/whole_scene.hpp"
#include "properties/measure/contact_history.hpp"
#include "properties/measure/geometry.hpp"

namespace slipcheck::laws::energy {
namespace {

constexpr Quantity energy{"energy", "J"};

// Newton's restitution with friction can truly add energy off centre, so one of the two goes.
std::optional<Trial> without_known_gain(Draw& draw, const EngineInfo& engine, std::optional<Scene> scene) {
  if (!scene) return std::nullopt;
  if (scene->world.steps == 1 && draw.chance(0.5)) scene->world.restitution = draw_restitution(draw, engine);
  if (scene->world.restitution > 0) scene->world.friction = scene->world.spinning_friction = 0;
  if (draw.chance(0.3)) scene->world.gravity = {};
  return as_trial(std::move(scene));
}

// A ball deep in a frictionless wedge bounces off one wall into the other, within one step.
Trial rattle_in_wedge(Draw& draw, const EngineInfo& engine) {
  const double size = draw_size(draw);
  const double mass = draw_mass(draw);
  Scene scene{.world = draw_world(draw, size), .bodies = {draw_body(draw, Shape::sphere, size, mass)}};
  World& world = scene.world;
  world.friction = 0;
  world.restitution = engine.has_feature("restitution") ? draw.uniform(1, 0.5) : 0;
  world.steps = 6;
  const double half_angle = draw.scale(0.087, 0.7, 0.1);  // rad: a wedge of 10 to 80 degrees
  const double speed = draw_speed(draw, size, world.dt);
  const double gap = draw.uniform(0, 0.2) * speed * world.dt;
  scene.bodies[0].start = {.position = {0, 0, (size + gap) / std::sin(half_angle)},
                           .velocity = speed * direction({1, draw.around_zero(1), draw.around_zero(1)})};
  for (const double side : {1, -1}) {
    scene.bodies.push_back(
        wall(side > 0 ? "left" : "right", rotation({0, side * std::acos(std::sin(half_angle)), 0})));
  }
  if (!draw.chance(0.5)) world.gravity = {};
  return {.scene = draw_viewpoint(draw, std::move(scene), size)};
}

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  if (draw.chance(0.1) && engine.has_pair(Shape::plane, Shape::sphere)) return rattle_in_wedge(draw, engine);
  const int kind = draw.index(4);
  std::optional<TwoBodyScene> draft =
      draw_two_body_scene(draw, engine, {Shape::sphere}, kind == 0 ? Supports::floors : Supports::any);
  if (!draft || kind > 1)
    return without_known_gain(draw, engine, draw_whole_scene(draw, engine, Surroundings::still, 3));
  if (kind == 0) {
    drop_ball(draw, engine, *draft);
    if (!draw.chance(0.5) && engine.has_feature("restitution")) draft->world().restitution = 1;
    if (!draw.chance(0.5)) draft->start() = {draft->start().position};
  } else {
    throw_at_support(draw, engine, *draft);
    if (draft->support().shape == Shape::box && is_dynamic(draft->support())) draft->world().friction = 0;
  }
  return finish(draw, engine, std::move(*draft));
}

std::optional<Trial> explore(Draw& draw, const EngineInfo& engine) {
  return without_known_gain(draw, engine, draw_any_scene(draw, engine, Surroundings::still));
}

bool meets_conditions(const Scene& scene) {
  const auto drives = [](const Body& body) {
    return !is_dynamic(body) && (body.start.velocity != Vec3{} || body.start.angular_velocity != Vec3{});
  };
  if (!scene.loads.empty() || scales_masses(scene) || std::ranges::any_of(scene.bodies, drives)) return false;
  if (scene.bodies.size() != 2) {
    const World& world = scene.world;
    return scene.pairs.empty() &&
           (world.restitution == 0 || (world.friction == 0 && world.spinning_friction == 0));
  }
  const auto is_central = [](const Body& body) { return body.shape == Shape::sphere || !is_dynamic(body); };
  return restitution_between(scene, 0, 1) == 0 || friction_between(scene, 0, 1) == 0 ||
         std::ranges::all_of(scene.bodies, is_central);
}

struct Energies {
  double kinetic = 0;
  double total = 0;
  // A stepper keeps total + θ h g·p for some |θ| <= 1/2 of its own. This is the most that can add.
  double offset = 0;
};

Energies energies_of(const Scene& scene, const Frame& frame) {
  Energies now;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const Body& body = scene.bodies[i];
    if (!is_dynamic(body)) continue;
    now.kinetic += kinetic_energy(body, frame[i]);
    now.total -= body.mass * dot(scene.world.gravity, frame[i].position - body.start.position);
    now.offset += scene.world.dt / 2 * body.mass * dot(scene.world.gravity, frame[i].velocity);
  }
  now.total += now.kinetic;
  now.offset = std::abs(now.offset);
  return now;
}

struct StepSlack {
  double energy = 0;  // J
  bool contact = false;
};

StepSlack step_slack(const Scene& scene, const Frame& before, const Frame& after, const Magnitudes& sizes,
                     const Judging& judging) {
  const double dt = scene.world.dt;
  const Vec3& gravity = scene.world.gravity;
  const double overlap = -std::min(least_gap(scene, before, 0), least_gap(scene, after, 0));
  StepSlack slack;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const Body& body = scene.bodies[i];
    if (!is_dynamic(body)) continue;
    const double change = norm(after[i].velocity - before[i].velocity - dt * gravity);
    const bool pushed = change > rounding(judging, sizes.speed);
    const double spin = std::max(norm(before[i].angular_velocity), norm(after[i].angular_velocity));
    const double tumbling = inertia_spread(body) * spin * spin;
    const double terms =
        inertia_ratio(body) * kinetic_energy(body, after[i]) + body.mass * norm(gravity) * sizes.reach;
    slack.contact = slack.contact || pushed;
    slack.energy += rounding(judging, terms, 0) / 3 + 2 * tumbling * dt * spin * (pushed ? 1 : dt * spin);
    if (!pushed && overlap == 0) continue;
    // Removing overlap lifts and turns a body without its velocity, and a contact step may move between
    // the two ends of θ.
    const Vec3 drift = after[i].position - before[i].position - dt * after[i].velocity;
    const double lift = -dot(gravity, drift);
    // An engine that substeps can make and remove an overlap unseen, of half a step's approach at most.
    const bool substepped = norm(drift) > dt * dt * norm(gravity) / 4 + rounding(judging, sizes.reach);
    const double unseen = substepped ? dt * change / 4 : 0;
    slack.energy +=
        body.mass * (std::max(lift, 0.0) + norm(gravity) * std::max(unseen, std::min(overlap, dt * change)) +
                     dot(gravity, gravity) * dt * dt / 4) +
        tumbling * overlap / inner_radius(body);
  }
  return slack;
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const Scene& scene = trial.scene;
  const std::vector<Frame>& states = runs[0].states;
  if (!meets_conditions(scene))
    return undecided("loads, a moving support, or restitution with friction off centre may add energy");
  const Magnitudes sizes = magnitudes(scene, runs[0]);
  Comparisons comparisons(judging, runs[0]);
  const double restitution =
      scene.bodies.size() == 2 ? restitution_between(scene, 0, 1) : scene.world.restitution;
  Energies lowest = energies_of(scene, states[0]);
  comparisons.plot(energy, 0, lowest.total);
  double slack_since = 0;
  double most_kinetic = lowest.kinetic;
  // Bodies that touch overlap by the rounding of their positions, which may be undone within a step.
  const double rounding_speed = epsilon(judging.precision) * sizes.reach / scene.world.dt;
  double rounding_energy = 0;
  for (const Body& body : scene.bodies) rounding_energy += body.mass * rounding_speed * rounding_speed / 2;
  for (int step = 1; step <= scene.world.steps; ++step) {
    const Energies now = energies_of(scene, states[step]);
    const StepSlack slack = step_slack(scene, states[step - 1], states[step], sizes, judging);
    slack_since += slack.energy;
    most_kinetic = std::max(most_kinetic, now.kinetic);
    const double allowance =
        slack_since + rounding_energy + (judging.iteration_tolerance + rounding(judging, 1)) * most_kinetic;
    comparisons.at_most(energy, step, now.total, lowest.total + lowest.offset + now.offset, allowance);
    if (slack.contact) comparisons.reach_if_sharp("contact", allowance, most_kinetic);
    // An engine may close the gap in one step and bounce in the next, and the frame between them is no low.
    const bool mid_bounce = slack.contact && restitution > 0;
    if (!mid_bounce && now.total + now.offset < lowest.total + lowest.offset + slack_since) {
      lowest = now;
      slack_since = 0;
    }
  }
  comparisons.reach(restitution > 0 ? "elastic" : "inelastic");
  return with_convergence_note(comparisons.result(restitution), scene, judging);
}

}  // namespace

Law law() {
  return {.name = "energy",
          .statement = "contact adds no energy",
          .conditions =
              "No loads or moving supports, and e = 0, μ = 0 or one contact of a ball. Each frame is held "
              "against every earlier one, less h |g·p| / 2 at both, so that it is the apex that counts.",
          .allowance =
              "Converged: iteration tolerance × the largest kinetic energy, plus rounding. Each contact "
              "step adds m (g h)² / 4 and the lift from removing overlap. A tumbling body adds 2 ΔI ω² × h "
              "ω in a contact step, and h ω times that in flight. Rounded positions add M (ε R / h)² / 2, "
              "for a mass M within R of the origin.",
          .driver = "restitution",
          .regimes = {"contact"},
          .generate = generate,
          .measure = measure,
          .explore = explore};
}

}  // namespace slipcheck::laws::energy
