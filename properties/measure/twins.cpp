#include "properties/measure/twins.hpp"

#include <algorithm>

#include "properties/measure/one_answer.hpp"

namespace slipcheck {
namespace {

constexpr Quantity velocity{"velocity in the twin scene", "m/s"};
constexpr Quantity spin{"angular velocity in the twin scene", "rad/s"};
constexpr Quantity travel{"displacement in the twin scene", "m"};

// The largest coordinate that a run can reach.
double foreseen_reach(const Scene& scene) {
  const double time = scene.world.steps * scene.world.dt;
  const double fall =
      std::ranges::all_of(scene.bodies, is_dynamic) ? norm(scene.world.gravity) * time * time / 2 : 0;
  double reach = 0;
  for (const Body& body : scene.bodies) {
    reach = std::max(
        reach, norm(body.start.position) + outer_radius(body) + norm(body.start.velocity) * time + fall);
  }
  return reach;
}

// What rounding can add up to in a gap, in the original's units: ε of the reach for each step's update of
// a position, and 16 for setting up the scene and measuring the gap.
double gap_margin(const Scene& scene, const Twin& twin, const Judging& judging) {
  const double reach = std::max(foreseen_reach(scene), foreseen_reach(twin.scene) / twin.transform.length);
  return (16 + scene.world.steps) * epsilon(judging.precision) * reach;
}

Scene grown(Scene scene, double growth) {
  for (Body& body : scene.bodies) {
    if (!is_dynamic(body)) continue;
    const double bounded = std::max(growth, -inner_radius(body) / 2);
    if (body.shape == Shape::box) {
      body.half_extents += bounded * Vec3{1, 1, 1};
    } else {
      body.radius += bounded;
    }
  }
  double& threshold = scene.world.restitution_threshold;
  if (threshold > 0) threshold = std::max(0.0, threshold - growth / scene.world.dt);
  return scene;
}

// Corners that were level now differ in height by about `margin`.
Scene tilted(Scene scene, double margin) {
  for (Body& body : scene.bodies) {
    if (!is_dynamic(body)) continue;
    body.start.orientation =
        body.start.orientation * rotation(margin / outer_radius(body) * Vec3{0.8, 0.6, 0});
  }
  return scene;
}

bool within(const Scene& scene, const Frame& a, const Frame& b, double speed, double elapsed) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double radius = outer_radius(scene.bodies[i]);
    const double apart =
        norm(a[i].velocity - b[i].velocity) + radius * norm(a[i].angular_velocity - b[i].angular_velocity);
    if (apart > speed || norm(a[i].position - b[i].position) > speed * elapsed) return false;
  }
  return true;
}

// In the original's units. A gap's rounding becomes speed through 1 / h, and a lever arm's through
// speed / size. Each can show in both runs and at two bodies, twice over at a corner, and again through
// friction, in both speed and spin.
double speed_allowance(const Scene& scene, const Twin& twin, const Magnitudes& sizes,
                       const Judging& judging) {
  const double friction = scene.bodies.size() == 2 ? friction_between(scene, 0, 1) : scene.world.friction;
  return judging.iteration_tolerance * sizes.speed +
         rounding(judging, sizes.speed + norm(twin.transform.boost), scene.world.steps) +
         8 * (1 + 2 * friction) * gap_margin(scene, twin, judging) *
             (1 / scene.world.dt + sizes.speed / sizes.size);
}

Measure compare(const Scene& scene, const Twin& twin, std::span<const Trajectory> runs,
                const Judging& judging, double driver) {
  const Transform& transform = twin.transform;
  const double dt = scene.world.dt;
  const Magnitudes sizes = magnitudes(scene, runs[0]);
  const double allowed = speed_allowance(scene, twin, sizes, judging);
  const double unit_speed = transform.length / transform.time;
  const Uniqueness unique = steps_with_one_answer(scene, runs[0], judging, transform.length != 1);

  Findings findings(judging, runs[0]);
  for (int step = 1; step <= unique.steps; ++step) {
    const Frame& frame = runs[0].states[step];
    const auto stays_with = [&](const Trajectory& other) {
      return within(scene, frame, other.states[step], allowed / 4, step * dt);
    };
    if (!std::ranges::all_of(runs.subspan(2), stays_with)) break;
    for (std::size_t i = 0; i < frame.size(); ++i) {
      const Body& body = scene.bodies[i];
      if (!is_dynamic(body)) continue;
      const BodyState expected = transformed(frame[i], transform, step * dt);
      const BodyState& measured = runs[1].states[step][twin.order.empty() ? i : twin.order[i]];
      const Vec3 origin = transformed(body.start, transform, 0).position;
      findings.equal(velocity, step, measured.velocity, expected.velocity, unit_speed * allowed);
      findings.equal(spin, step, measured.angular_velocity, expected.angular_velocity,
                     allowed / inner_radius(body) / transform.time);
      findings.equal(travel, step, measured.position - origin, expected.position - origin,
                     transform.length * (allowed * step * dt + unique.overlap));
      const Vec3 kick = frame[i].velocity - runs[0].states[step - 1][i].velocity -
                        dt / body.mass * applied(scene, static_cast<int>(i), step - 1).force;
      findings.reach_if_sharp("contact", allowed, norm(kick));
    }
  }
  return findings.result(driver, "the scene has several right answers, or starts on a tie");
}

}  // namespace

Twin transformed_twin(const Scene& scene, const Transform& transform) {
  return {.scene = transformed(scene, transform), .transform = transform};
}

Vec3 direction_parameter(const Trial& trial, const std::string& name) {
  return direction(
      {trial.parameter(name + "_x", 0), trial.parameter(name + "_y", 0), trial.parameter(name + "_z", 1)});
}

Law with_twin(Law law, const std::function<Twin(const Trial&)>& twin_of) {
  law.conditions +=
      "The scene has one right answer: a ball against one support, a box that only slides or only spins, the "
      "first "
      "impact of one corner, or frictionless balls without restitution. The comparison ends at a tie, which "
      "shows "
      "as a control run with slightly larger, smaller or tilted bodies parting from the scene.";
  law.allowance =
      "Converged: iteration tolerance × speed, plus the rounding of speeds, plus 8 (1 + 2 μ) η (1/h + "
      "speed/size), "
      "where "
      "η = (16 + steps) ε × reach is what rounding adds up to in a gap or lever arm. Positions get that "
      "times the "
      "elapsed time.";
  law.regimes = {"contact"};
  law.scenes = [twin_of](const Trial& trial, const Judging& judging) {
    Twin twin = twin_of(trial);
    const double margin = gap_margin(trial.scene, twin, judging);
    return std::vector{trial.scene, std::move(twin.scene), grown(trial.scene, margin),
                       grown(trial.scene, -margin), tilted(trial.scene, margin)};
  };
  law.measure = [twin_of, driver = law.parameters.front()](
                    const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
    return compare(trial.scene, twin_of(trial), runs, judging, trial.parameter(driver, 0));
  };
  return law;
}

}  // namespace slipcheck
