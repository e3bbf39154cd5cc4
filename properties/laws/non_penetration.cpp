// Non-penetration: the deepest overlap never exceeds the one at the start by more than a first-order
// engine must allow. With v the highest speed of any surface so far, plus what gravity and loads add in
// a step, the allowance after k steps is
//
//   2 h v + Σ h² ω (r ω + 2 v) + tol v k h + round(X, k).
//
// - Two bodies close by up to 2 h v in the step before an engine that waits for overlap makes a contact.
// - A solver holds the gap's first derivative, so a relative acceleration b sinks a point by b h² / 2 in
//   every step. Each of two bodies gives a centripetal r ω², and a point that moves at up to 2 v over a
//   turning face has a Coriolis acceleration of 2 ω · 2 v. Half of their sum is ω (r ω + 2 v). A ball's
//   spin moves no surface, and does not count.
// - An unconverged solver may leave a closing speed of tol v for the whole time k h.
//
// Two bodies that start at rest in an overlap of depth d, without gravity, test its removal. At the end:
//
//   speed ≤ (tol d + round(X)) / h,    since d / h is the speed that would remove it in one step
//   gap ≤ d + round(X),                a chosen limit: it may overshoot by as much as it had to move
//   overlap ≤ d − min((d − 2 cm) / 2, 0.1 m/s × time) + round(X)
//
// The last applies only to a run that is long enough, and only if d is over 2 cm.
//
// The symbols are listed in measure/allowance.hpp.

#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/generate/whole_scene.hpp"
#include "properties/measure/contact_history.hpp"
#include "properties/measure/geometry.hpp"

namespace slipcheck::laws::non_penetration {
namespace {

constexpr Quantity overlap{"overlap", "m"};
constexpr Quantity launch{"speed of a body that started at rest in an overlap", "m/s"};
constexpr Quantity remaining{"overlap that remains", "m"};
constexpr Quantity overshoot{"gap after the overlap is removed", "m"};

// Physics sets no rate for the removal of overlap, so these four are chosen, to ask only that it is
// removed at all. An engine may leave this overlap for good, and must remove half of the rest within this
// time and number of steps, unless that needs more than this speed.
constexpr double largest_slop = 0.02;    // m
constexpr double slowest_removal = 0.1;  // m/s
constexpr double removal_time = 0.2;     // s
constexpr int removal_steps = 40;

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  const int kind = draw.index(4);
  std::optional<TwoBodyScene> draft = draw_two_body_scene(draw, engine, every_solid, Supports::any);
  if (!draft || kind > 1) return as_trial(draw_whole_scene(draw, engine, Surroundings::any, 3));
  World& world = draft->world();
  if (kind == 0) {
    world.gravity = {};
    world.restitution = draw_restitution(draw, engine);
    world.dt = draw.within(draw.ranges().dt, 0.002, 0.02, 0.005);
    world.steps = std::max(removal_steps, static_cast<int>(removal_time / world.dt) + 1);
    draft->start().orientation = draw.orientation();
    set_gap(*draft, -draft->size() * draw.uniform(0.4, 0.01));
  } else {
    throw_at_support(draw, engine, *draft);
    world.steps += 15;
  }
  return finish(draw, engine, std::move(*draft));
}

std::optional<Trial> explore(Draw& draw, const EngineInfo& engine) {
  return as_trial(draw_any_scene(draw, engine, Surroundings::any));
}

void judge_depth(const Scene& scene, const Trajectory& run, const Magnitudes& sizes, const Judging& judging,
                 Comparisons& comparisons) {
  const double dt = scene.world.dt;
  const double at_start = -least_gap(scene, run.states[0], 0);
  double fastest = 0;
  double curving = 0;
  for (int step = 0; step <= scene.world.steps; ++step) {
    double bend = 0;
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
      const BodyState& state = run.states[step][i];
      const double radius = outer_radius(scene.bodies[i]);
      const double spin = scene.bodies[i].shape == Shape::sphere ? 0 : norm(state.angular_velocity);
      fastest = std::max(fastest, norm(state.velocity) + radius * spin + dt * sizes.acceleration);
      bend = std::max(bend, dt * spin * dt * (radius * spin + 2 * fastest));
    }
    curving += bend;
    const double allowance = 2 * dt * fastest + curving + judging.iteration_tolerance * fastest * step * dt +
                             rounding(judging, sizes.reach, step);
    const double gap = least_gap(scene, run.states[step], dt * fastest);
    comparisons.at_most(overlap, step, std::max(-gap, 0.0), at_start, allowance, sizes.size);
    // Chosen: a trial counts as sharp if it would notice an overlap of half the smallest size.
    if (gap < dt * fastest) comparisons.reach_if_sharp("touching", allowance, 5 * sizes.size);
  }
}

bool starts_still_in_overlap(const Scene& scene) {
  const auto is_still = [](const Body& body) {
    return body.start.velocity == Vec3{} && body.start.angular_velocity == Vec3{};
  };
  return scene.bodies.size() == 2 && scene.world.gravity == Vec3{} && scene.loads.empty() &&
         std::ranges::all_of(scene.bodies, is_still) && least_gap(scene, first_frame(scene), 0) < 0;
}

void judge_removal(const Scene& scene, const Trajectory& run, const Magnitudes& sizes, const Judging& judging,
                   Comparisons& comparisons) {
  const double depth = -least_gap(scene, first_frame(scene), 0);
  const double dt = scene.world.dt;
  const int last = scene.world.steps;
  const double position_rounding = rounding(judging, sizes.reach);
  const double removal_speed = effect_within(depth, sizes.size) / dt;
  const auto gap_at = [&](int step) { return least_gap(scene, run.states[step], 1000 * depth); };
  // Only the end counts: an engine may push with real velocity if it takes that velocity back.
  for (int step = 0; step <= last; ++step) {
    const double speed = magnitudes(scene, {.states = {run.states[step]}}).speed;
    comparisons.plot(launch, step, speed);
    if (step == last)
      comparisons.at_most(launch, step, speed, 0,
                          (judging.iteration_tolerance * depth + position_rounding) / dt, removal_speed);
  }
  comparisons.reach("overlap removal");
  if (comparisons.result(0).ratio() > 1) return;
  for (int step = 0; step < last && comparisons.plots(); ++step) {
    comparisons.plot(overshoot, step, gap_at(step));
    comparisons.plot(remaining, step, -gap_at(step));
  }
  const double gap = gap_at(last);
  comparisons.at_most(overshoot, last, gap, 0, depth + position_rounding, sizes.size);
  const double owed = std::min((depth - largest_slop) / 2, slowest_removal * last * dt);
  if (last >= removal_steps && last * dt >= removal_time && owed > 0) {
    comparisons.at_most(remaining, last, -gap, std::min(largest_slop, depth),
                        depth - largest_slop - owed + position_rounding, sizes.size);
  }
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const Scene& scene = trial.scene;
  const auto moves_alone = [&](const Body& body) {
    return std::ranges::any_of(scene.bodies, [&](const Body& other) {
      return &other != &body && !is_dynamic(other) && !is_dynamic(body) &&
             (other.start.velocity != body.start.velocity || body.start.angular_velocity != Vec3{});
    });
  };
  if (std::ranges::any_of(scene.bodies, moves_alone) || scales_masses(scene)) {
    return undecided("supports that move apart from each other, or scaled masses, can force an overlap");
  }
  const Magnitudes sizes = magnitudes(scene, runs[0]);
  Comparisons comparisons(judging, runs[0]);
  if (starts_still_in_overlap(scene)) {
    judge_removal(scene, runs[0], sizes, judging, comparisons);
  } else {
    judge_depth(scene, runs[0], sizes, judging, comparisons);
  }
  return with_mass_ratio(comparisons.result(mass_ratio(scene)), scene, judging);
}

}  // namespace

Law law() {
  return {.name = "non-penetration",
          .statement = "overlap stays bounded, and is removed without launching the bodies",
          .conditions =
              "Any scene whose supports move as one. Removal is judged on two bodies that start at rest in "
              "an overlap, without gravity: after 40 steps and 0.2 s, half of what exceeds 2 cm is gone, or "
              "0.1 m/s × the time if that is less.",
          .allowance =
              "First order: 2 h v, what two bodies close in the step before a contact is made, plus h² ω (r "
              "ω + 2 v) a step for the curved paths of corners, plus iteration tolerance × travel. Launch "
              "speed is converged, with overlap / h as its scale.",
          .driver = "mass ratio",
          .regimes = {"touching", "overlap removal"},
          .generate = generate,
          .measure = measure,
          .explore = explore,
          .symptom = "Bodies sink into each other, or are thrown out of an overlap"};
}

}  // namespace slipcheck::laws::non_penetration
