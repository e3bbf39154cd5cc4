#include <fmt/format.h>

#include <algorithm>

#include "properties/generate/parts.hpp"
#include "properties/measure/causes.hpp"
#include "properties/measure/geometry.hpp"

namespace slipcheck::laws::free_flight {
namespace {

constexpr Quantity velocity{"velocity", "m/s"};
constexpr Quantity momentum{"angular momentum", "kg m²/s"};
constexpr Quantity path{"distance from the mean of the velocities", "m"};
constexpr Quantity turn{"turn in one step", "rad"};

void add_load(Draw& draw, Scene& scene, double size) {
  const Body& body = scene.bodies[0];
  const int steps = scene.world.steps;
  const double time = steps * scene.world.dt;
  const double acceleration = draw.scale(0.1, 100, 10);
  const double final_spin = draw.scale(0.001, 0.2, 0.01) / scene.world.dt;
  const Vec3 force = body.mass * acceleration * draw.unit_vector();
  const Vec3 torque = std::min({body.inertia.x, body.inertia.y, body.inertia.z, body.mass * size * size}) *
                      final_spin / time * draw.unit_vector();
  const int from = draw.index(steps / 2);
  const int to = steps - draw.index(steps / 2);
  const int parts = draw.index(3);
  scene.loads.push_back({0, parts == 1 ? Vec3{} : force, parts == 0 ? Vec3{} : torque, from, to});
}

// A kinematic or static body, well out of the first one's way.
void add_bystander(Draw& draw, const EngineInfo& engine, Scene& scene, double size) {
  const Body& body = scene.bodies[0];
  const double time = scene.world.steps * scene.world.dt;
  const double room = 20 * outer_radius(body) + 1 + time * (8 * norm(body.start.velocity) + 200 * time);
  Body other = draw_body(draw, body.shape, size, 0);
  other.name = "bystander";
  other.motion = engine.has_feature("kinematic") ? Motion::kinematic : Motion::fixed;
  other.inertia = {};
  other.start = {.position = {room, 0, 0}, .orientation = draw.orientation()};
  const BodyState moving{
      {}, {}, rotate(other.start.orientation, body.start.velocity), 0.1 / time * draw.unit_vector()};
  if (other.motion == Motion::kinematic) {
    other.start.velocity = moving.velocity;
    other.start.angular_velocity = moving.angular_velocity;
  }
  scene.bodies.push_back(other);
}

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  const std::vector<Shape> solids = known_solids(engine);
  if (solids.empty()) return std::nullopt;
  const Shape shape = solids[draw.index(static_cast<int>(solids.size()))];
  const double size = draw_size(draw);
  const double mass = draw_mass(draw);
  Scene scene{.world = draw_world(draw, size), .bodies = {draw_body(draw, shape, size, mass)}};
  scene.world.dt = draw_step(draw);
  scene.world.steps = 10 + draw.index(30);
  if (draw.chance(0.3)) scene.world.gravity = {};
  BodyState& start = scene.bodies[0].start;
  const double speed = draw.scale(0.01, 1000, 1);
  const double spin = draw.scale(0.001, 0.5, 0.01) / scene.world.dt;
  start.orientation = draw.orientation();
  start.velocity = speed * draw.unit_vector();
  start.angular_velocity = spin * draw.unit_vector();
  if (!draw.chance(0.75)) start.angular_velocity = {};
  if (draw.chance(0.15)) start.velocity = {};
  for (int loads = engine.has_feature("loads") ? draw.index(3) : 0; loads > 0; --loads)
    add_load(draw, scene, size);
  if (draw.chance(0.2) && engine.has_pair(shape, shape)) add_bystander(draw, engine, scene, size);
  return Trial{.scene = draw_viewpoint(draw, std::move(scene), size)};
}

void judge_motion(const Scene& scene, const Trajectory& run, int index, const Magnitudes& sizes,
                  const Judging& judging, Comparisons& comparisons) {
  const Body& body = scene.bodies[index];
  const double dt = scene.world.dt;
  Vec3 expected = body.start.velocity;
  Vec3 mean_path = body.start.position;
  double fastest = norm(expected);
  for (int step = 1; step <= scene.world.steps; ++step) {
    const BodyState& before = run.states[step - 1][index];
    const BodyState& after = run.states[step][index];
    const double kick = is_dynamic(body) ? dt * sizes.acceleration : 0;
    if (is_dynamic(body)) expected += dt / body.mass * applied(scene, index, step - 1).force;
    fastest = std::max(fastest, norm(expected));
    // An engine that works about another point than the centre rounds the speed of that point too.
    const double rim_speed = outer_radius(body) * norm(before.angular_velocity);
    comparisons.equal(velocity, step, after.velocity, expected,
                      rounding(judging, fastest + kick + (is_dynamic(body) ? rim_speed : 0), step));

    // Moving with the old velocity, with the new one, or with anything between, is sound.
    mean_path += dt / 2 * (before.velocity + after.velocity);
    comparisons.at_most(path, step, norm(after.position - mean_path), step * dt * kick / 2,
                        rounding(judging, sizes.reach, step));

    // The cubic term is the error of a first-order quaternion update, (h ω)³ / 12, with a margin.
    const double angle = dt * std::max(norm(before.angular_velocity), norm(after.angular_velocity));
    if (angle > 2) continue;
    // Torque and tumbling each change the spin, and the turn may come between the two.
    const double between =
        !is_dynamic(body) || is_isotropic(body)
            ? 0
            : angle * angle + dt * dt * norm(spin_from(body, before, applied(scene, index, step - 1).torque));
    comparisons.equal(turn, step, rotation_vector(after.orientation * inverse(before.orientation)),
                      dt / 2 * (before.angular_velocity + after.angular_velocity),
                      dt * norm(after.angular_velocity - before.angular_velocity) + between +
                          angle * angle * angle / 6 + rounding(judging, 1));
  }
  if (!is_dynamic(body)) {
    comparisons.equal({"angular velocity", "rad/s"}, scene.world.steps,
                      run.states.back()[index].angular_velocity, body.start.angular_velocity,
                      rounding(judging, norm(body.start.angular_velocity), scene.world.steps));
  }
}

void judge_spin(const Scene& scene, const Trajectory& run, int index, const Magnitudes& sizes,
                const Judging& judging, Comparisons& comparisons) {
  const Body& body = scene.bodies[index];
  const double dt = scene.world.dt;
  Vec3 expected = spin_momentum(body, body.start);
  double largest = norm(expected);
  double tumbling = 0;
  for (int step = 1; step <= scene.world.steps; ++step) {
    const BodyState& before = run.states[step - 1][index];
    const BodyState& after = run.states[step][index];
    const Vec3 torque = applied(scene, index, step - 1).torque;
    expected += dt * torque;
    largest = std::max({largest, norm(expected), dt * norm(torque)});
    const double spin = std::max(norm(before.angular_velocity), norm(after.angular_velocity));
    const double change = norm(spin_from(body, before, dt * torque)) + dt * spin * spin;
    tumbling += 3 * dt * inertia_spread(body) * spin * change;
    // An engine may take moments about another point than the centre, and so round those of the forces.
    const double about_origin = body.mass * dt *
                                (sizes.reach * sizes.acceleration +
                                 (sizes.reach * spin + norm(after.velocity)) * norm(after.velocity));
    const double allowance = rounding(judging, inertia_ratio(body) * largest + about_origin, step) + tumbling;
    comparisons.equal(momentum, step, spin_momentum(body, after), expected, allowance);
    comparisons.reach_if_sharp("spinning", allowance, norm(expected));
  }
}

// Damping at a rate c loses c times the time integral of the quantity. An engine may damp the value at
// the start of a step, at its end, or in between; the reading that fits best gives the rate.
Cause damping_cause(const char* kind, const std::vector<Vec3>& measured, const std::vector<Vec3>& loss,
                    double dt) {
  const std::size_t middle = measured.size() / 2;
  if (middle < 2) return {};
  double best_rate = 0;
  double least_misfit = norm(loss[middle]);
  for (const double end_share : {1.0, 0.5, 0.0}) {
    std::vector<Vec3> integral{{}};
    for (std::size_t i = 1; i < measured.size(); ++i) {
      integral.push_back(integral.back() +
                         dt * ((1 - end_share) * measured[i - 1] + end_share * measured[i]));
    }
    const double rate = dot(loss.back(), integral.back()) / dot(integral.back(), integral.back());
    const double misfit = norm(loss[middle] - rate * integral[middle]);
    if (misfit < least_misfit && fits(loss.back(), rate * integral.back()) &&
        fits(loss[middle], rate * integral[middle])) {
      least_misfit = misfit;
      best_rate = rate;
    }
  }
  if (best_rate <= 0) return {};
  return {fmt::format("damping/{}", kind),
          fmt::format("fits {} damping of {:.2g} % a second: switch it off in the adapter", kind,
                      100 * best_rate)};
}

Cause cause_of(const Scene& scene, const Trajectory& run, bool angular) {
  const int index = static_cast<int>(std::ranges::find_if(scene.bodies, is_dynamic) - scene.bodies.begin());
  const Body& body = scene.bodies[index];
  std::vector<Vec3> measured;
  std::vector<Vec3> loss;
  Vec3 expected = angular ? spin_momentum(body, body.start) : body.start.velocity;
  for (int step = 0; step <= scene.world.steps; ++step) {
    const BodyState& state = run.states[step][index];
    measured.push_back(angular ? spin_momentum(body, state) : state.velocity);
    loss.push_back(expected - measured.back());
    const Wrench outside = applied(scene, index, step);
    expected += scene.world.dt * (angular ? outside.torque : outside.force / body.mass);
  }
  const auto rate = [&](int step) {
    return angular ? run.states[step][index].angular_velocity : run.states[step][index].velocity;
  };
  const int last = scene.world.steps;
  const auto is_close = [](double a, double b) { return std::abs(a - b) < 1e-4 * std::abs(b); };
  if (last > 1 && is_close(norm(rate(last)), norm(rate(1))) && norm(rate(1)) < 0.999 * norm(rate(0))) {
    return {angular ? "speed-cap/angular" : "speed-cap/linear",
            fmt::format("fits a cap of {:.4g} {}: raise it in the adapter", norm(rate(last)),
                        angular ? "rad/s" : "m/s")};
  }
  if (angular && scene.loads.empty() && !is_isotropic(body) &&
      norm(rate(last) - rate(0)) < 1e-5 * norm(rate(0))) {
    return {"no-gyroscopic-term",
            "fits a missing gyroscopic term: the angular velocity stays constant instead of the momentum"};
  }
  return damping_cause(angular ? "angular" : "linear", measured, loss, scene.world.dt);
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const Scene& scene = trial.scene;
  const Trajectory& run = runs[0];
  if (std::ranges::none_of(scene.bodies, is_dynamic)) return undecided("no body is dynamic");
  const Magnitudes sizes = magnitudes(scene, run);
  const double room = 2 * scene.world.dt * sizes.speed + scene.world.speculative_distance;
  if (std::ranges::any_of(run.states,
                          [&](const Frame& frame) { return least_gap(scene, frame, room) < room; })) {
    return undecided("two bodies come near each other");
  }
  Comparisons comparisons(judging, run);
  comparisons.reach(scene.world.gravity == Vec3{} ? "coasting" : "falling");
  if (!scene.loads.empty()) comparisons.reach("loaded");
  for (int index = 0; index < static_cast<int>(scene.bodies.size()); ++index) {
    judge_motion(scene, run, index, sizes, judging, comparisons);
    if (is_dynamic(scene.bodies[index])) judge_spin(scene, run, index, sizes, judging, comparisons);
  }
  Measure result = comparisons.result(sizes.speed);
  if (!wants_diagnosis(result, judging)) return result;
  if (judging.precision == Precision::float64 &&
      measure(trial, runs, {.precision = Precision::float32}).ratio() <= 1 &&
      result.error < epsilon(Precision::float32) * std::max(std::abs(result.expected), sizes.reach)) {
    attribute(result, {"lost-digits",
                       "fits rounding: the engine declares float64, but computes or prints fewer digits"});
  } else if (result.quantity == velocity.name || result.quantity == momentum.name) {
    attribute(result, cause_of(scene, run, result.quantity == momentum.name));
  }
  return result;
}

}  // namespace

Law law() {
  return {
      .name = "free-flight",
      .statement = "without contact, gravity, loads, mass and inertia act as given, with no damping or caps",
      .conditions = "No two bodies come near each other.",
      .allowance =
          "Exact for velocity. The path may lie anywhere between explicit and semi-implicit Euler. First "
          "order for a tumbling body: its angular momentum may drift by 3 h ΔI ω (Δω + h ω²) a step, where "
          "ΔI is the spread of its moments and Δω what torque adds.",
      .driver = "speed (m/s)",
      .regimes = {"falling", "spinning"},
      .generate = generate,
      .measure = measure};
}

}  // namespace slipcheck::laws::free_flight
