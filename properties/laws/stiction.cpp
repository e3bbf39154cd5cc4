#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/footing.hpp"

namespace slipcheck::laws::stiction {
namespace {

constexpr Quantity creep{"creep speed", "m/s"};
constexpr Quantity breakaway{"slip speed outside the cone", "m/s"};
constexpr int fewest_steps = 16;

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Stage> stage =
      draw_stage(draw, engine, {Shape::box, Shape::box, Shape::box, Shape::sphere}, Supports::floors);
  if (!stage) return std::nullopt;
  World& world = stage->world();
  world.friction = draw_friction(draw, 0.02);
  world.steps = 30;
  vary_weight(draw, engine, *stage);
  const double deep_inside = draw.uniform(0.5, 0.02);
  const double margin = draw.scale(0.01, 0.5, 0.1);
  const double share = draw.one_of({deep_inside, 1 - margin, 1 - margin, 1 + margin, 1 + margin});
  resolve_rolling(*stage, 5 * world.friction * stage->pressing(), world.steps);
  lay_flat(draw, *stage);
  const Vec3 heading = draw_heading(draw);
  push(draw, engine, *stage, share * world.friction * slip_gain(stage->body()) * stage->pressing() * heading);
  vary_floor_motion(draw, engine, *stage);
  return finish(draw, engine, std::move(*stage));
}

// Over the second half of the run, which leaves the first to settling.
void judge_holding(const Encounter& encounter, const Footing& footing, const Judging& judging,
                   Findings& findings) {
  const int last = encounter.steps();
  const int first = last / 2;
  const double time = (last - first) * encounter.dt();
  Vec3 slid;
  for (int frame = 0; frame <= last; ++frame) {
    const Vec3 slip = slip_below_centre(encounter, footing, frame);
    if (frame < last) findings.plot(creep, frame, norm(slip));
    if (frame > first) slid += encounter.dt() * slip;
  }
  // A box can also creep by its position alone, through the removal of overlap.
  const Vec3 moved = encounter.state(last).position - encounter.state(first).position -
                     time * encounter.support().start.velocity;
  const double distance =
      std::max(norm(slid), encounter.is_ball() ? 0 : norm(tangential(moved, footing.normal)));
  const double kick = encounter.dt() * encounter.sizes.acceleration;
  const double rolling = encounter.is_ball() ? encounter.sizes.speed : 0;
  // Settling can start a slip, which only the friction to spare can stop.
  const double grip = encounter.friction * slip_gain(encounter.body());
  const double spare = grip * footing.pressing - norm(footing.sideways);
  const double unsettled =
      std::max(0.0, 2 * (1 + grip) * unrest(encounter, footing) - spare * first * encounter.dt());
  const double allowance =
      unsettled + judging.iteration_tolerance * kick +
      rounding(judging, contact_speed_scale(encounter.sizes, encounter.dt()), 0) +
      (encounter.exchanges[0].blur + rounding(judging, encounter.sizes.reach / encounter.sizes.size)) *
          rolling;
  findings.at_most(creep, last, distance / time, 0, allowance);
  findings.reach_if_sharp("inside the cone", allowance, encounter.dt() * norm(footing.sideways));
}

void judge_going(const Encounter& encounter, const Footing& footing, double surplus, const Judging& judging,
                 Findings& findings) {
  const int last = encounter.steps();
  const Vec3 heading = direction(footing.sideways);
  for (int frame = 0; frame < last; ++frame)
    findings.plot(breakaway, frame, dot(slip_below_centre(encounter, footing, frame), heading));
  const double time = last * encounter.dt();

  const double grip = encounter.friction * slip_gain(encounter.body());
  const double allowance = (judging.iteration_tolerance + (1 + grip) * encounter.exchanges[0].blur) * time *
                               encounter.sizes.acceleration +
                           2 * (1 + grip) * unrest(encounter, footing) +
                           rounding(judging, (1 + grip) * encounter.sizes.speed, last);
  findings.at_least(breakaway, last, dot(slip_below_centre(encounter, footing, last), heading),
                    surplus * time, allowance);
  findings.reach_if_sharp("outside the cone", allowance, surplus * time);
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<Encounter> encounter = read_encounter(trial.scene, runs[0], judging);
  const std::optional<Footing> footing = encounter ? read_footing(*encounter) : std::nullopt;
  if (!footing) return undecided(no_footing);
  if (!is_negligible(norm(footing->velocity), encounter->sizes.speed) ||
      encounter->body().start.angular_velocity != Vec3{} || encounter->steps() < fewest_steps ||
      encounter->friction == 0) {
    return undecided(
        "the body does not start at rest on a floor with friction, or the run is under 16 steps");
  }
  const double limit = encounter->friction * slip_gain(encounter->body()) * footing->pressing;
  const double share = norm(footing->sideways) / limit;
  if (std::abs(share - 1) < 5 * judging.iteration_tolerance)
    return undecided("the push is on the cone's edge");
  Findings findings(judging, runs[0]);
  if (share < 1) {
    judge_holding(*encounter, *footing, judging, findings);
  } else {
    judge_going(*encounter, *footing, norm(footing->sideways) - limit, judging, findings);
  }
  return described(findings, *encounter, judging, share);
}

}  // namespace

Law law() {
  return {.name = "stiction",
          .statement = "inside the friction cone nothing creeps, and just outside it the body goes",
          .conditions =
              "A flat box, or a ball that then rolls, starts at rest under a steady sideways force. Creep "
              "is the mean slip over the second half of the run.",
          .allowance =
              "Converged: iteration tolerance × the speed that the forces add in one step (inside the cone) "
              "or over the run (outside it), plus rounding, with reach / h among the terms. A body that "
              "falls or rocks at speed w also gets the slip that this can start, 2 (1 + μ) w, less what "
              "spare friction has stopped.",
          .driver = "push / friction limit",
          .regimes = {"inside the cone", "outside the cone"},
          .generate = generate,
          .measure = measure};
}

}  // namespace slipcheck::laws::stiction
