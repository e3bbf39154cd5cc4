#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/footing.hpp"

namespace slipcheck::laws::slide_spin_coupling {
namespace {

constexpr Quantity braking{"friction work on a unit motion", "N s"};

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Stage> stage = draw_stage(draw, engine, {Shape::box}, Supports::floors);
  if (!stage) return std::nullopt;
  World& world = stage->world();
  world.friction = draw_friction(draw, 0.02);
  world.steps = 12;
  spin_in_place(draw, *stage, draw.uniform(15, 40));
  Vec3& spin = stage->start().angular_velocity;
  spin.z = std::clamp(spin.z, -0.03 / world.dt, 0.03 / world.dt);
  const double ratio = draw.scale(0.2, 5, 1);
  stage->start().velocity = ratio * outer_radius(stage->body()) * std::abs(spin.z) * draw_heading(draw);
  return finish(draw, engine, std::move(*stage));
}

// The most work that friction at four corners can do against a motion, per unit of μ J_n, when the load
// is centred at (x, y) in half widths. That leaves one freedom, the split between the two diagonals, and
// the work is linear in it. Load anywhere inside the face does less, as slip speed is convex.
double most_work(const std::array<Vec3, 2>& face, double x, double y, const Vec3& velocity,
                 const Vec3& spin) {
  const auto work_at = [&](double diagonal) {
    double work = 0;
    for (const double i : {-1, 1}) {
      for (const double j : {-1, 1}) {
        work += (1 + i * x + j * y + i * j * diagonal) / 4 *
                norm(velocity + cross(spin, i * face[0] + j * face[1]));
      }
    }
    return work;
  };
  return std::max(work_at(std::abs(x + y) - 1), work_at(1 - std::abs(x - y)));
}

void judge_step(const Encounter& encounter, const Footing& footing, int step, const Judging& judging,
                Findings& findings) {
  const Exchange& exchange = encounter.exchanges[step];
  const Vec3& normal = footing.normal;
  const Quat& orientation = encounter.state(step).orientation;
  const std::array face{rotate(orientation, footing.face[0]), rotate(orientation, footing.face[1])};
  const double radius = footing.corner_radius();
  const double half_width = std::min(norm(face[0]), norm(face[1]));
  // The couple about the middle of the face, whose tangential part locates the centre of pressure.
  const Vec3 couple = exchange.couple + footing.height * cross(normal, exchange.impulse);
  const Vec3 centre = cross(normal, couple) / exchange.normal;
  const double x = std::clamp(dot(centre, face[0]) / dot(face[0], face[0]), -1.0, 1.0);
  const double y = std::clamp(dot(centre, face[1]) / dot(face[1], face[1]), -1.0, 1.0);

  const Body& body = encounter.body();
  const double mu = encounter.friction;
  const double tilt = (std::abs(dot(face[0], normal)) + std::abs(dot(face[1], normal)) +
                       std::abs(encounter.touches[step].gap)) /
                      half_width;
  const double couple_noise =
      rounding(judging, inertia_ratio(body) * norm(body.inertia) * encounter.spin(step) +
                            encounter.sizes.reach * exchange.normal) +
      tumbling_slack(body, encounter.state(step), encounter.state(step + 1), encounter.dt());
  const double share = judging.iteration_tolerance +
                       encounter.dt() * encounter.spin(step) * radius / half_width + 2 * (1 + mu) * tilt;
  const double allowance =
      mu * exchange.normal * share + 2 * (1 + mu) * (exchange.noise + couple_noise / half_width);
  const double twist = dot(couple, normal);
  // Motions that the friction opposes, each with a fastest corner of at most unit speed.
  for (const double by_spin : {0.3, 0.5, 0.7}) {
    const Vec3 velocity = (by_spin - 1) * direction(exchange.friction);
    const double spin = -std::copysign(by_spin / radius, twist);
    const double limit = exchange.normal * (mu * most_work(face, x, y, velocity, spin * normal) +
                                            encounter.scene.world.spinning_friction * std::abs(spin));
    findings.at_most(braking, step + 1, -dot(exchange.friction, velocity) - twist * spin, limit, allowance);
  }
  const double spinning = radius * std::abs(dot(encounter.state(step + 1).angular_velocity, normal));
  const double sliding = norm(slip_below_centre(encounter, footing, step + 1));
  if (spinning < 5 * sliding && sliding < 5 * spinning)
    findings.reach_if_sharp("slides and spins", allowance, mu * exchange.normal);
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<Encounter> encounter = read_encounter(trial.scene, runs[0], judging);
  const std::optional<Footing> footing = encounter ? read_footing(*encounter) : std::nullopt;
  if (!footing || encounter->is_ball()) return undecided(no_footing);
  Findings findings(judging, runs[0]);
  for (int step = 0; step < encounter->steps(); ++step) {
    if (encounter->exchanges[step].pushes()) judge_step(*encounter, *footing, step, judging, findings);
  }
  const double spinning = footing->corner_radius() * std::abs(footing->spin);
  return described(findings, *encounter, judging,
                   spinning > 0 ? spinning / (spinning + norm(footing->slip)) : 0,
                   "the floor does not carry the body");
}

}  // namespace

Law law() {
  return {
      .name = "slide-spin-coupling",
      .statement =
          "friction's force and torque together stay within what some distribution of the load can give",
      .conditions = "A flat box. The load may lie anywhere on its face that balances the measured couple.",
      .allowance =
          "First order: μ J_n × (iteration tolerance + the corners' travel in one step and their distance "
          "from the floor, over the half width), plus rounding.",
      .driver = "share of a corner's slip that is spin",
      .regimes = {"slides and spins"},
      .generate = generate,
      .measure = measure};
}

}  // namespace slipcheck::laws::slide_spin_coupling
