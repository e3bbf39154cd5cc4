// A slide stays flat: friction acts along the floor, and cannot tip a box whose tipping margin t is
// positive. So at any sliding speed
//
//   δ = 0,    and all four corners of the face are equally high.
//
// After k steps, the allowances (m) are
//
//   lift:     s + tol s k + round(X, k)
//   rocking:  (3 + 1 / t) s + tol s k + round(X, k)
//
// s is what a body moves in one step without contact, so an engine that catches it a step late may put it
// back by as much. An unconverged solver may leave the share tol of that in every step.
//
// Rocking is the height of the highest corner over the lowest. It arises when an engine finds only some of
// the corners in a step, so that the box pivots on those. The constant below explains the 3. The term
// 1 / t is a chosen model of how the rocking grows near the tipping limit: the moment that rights the box
// is m p w t, so a given disturbance tilts it in proportion to 1 / t.
//
// The symbols are listed in measure/allowance.hpp, and p, f, s, H, w and t in measure/body_on_floor.hpp.

#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/body_on_floor.hpp"

namespace slipcheck::laws::slide_stays_flat {
namespace {

constexpr Quantity lift{"lift", "m"};
constexpr Quantity rocking{"height of one corner over another", "m"};

// A slab that pivots on a corner at the distance b from its centre drops its far corner
// 2 b² / (b² + I / m) times as fast as it would fall freely, which is less than 2. One more is a chosen
// margin, for the corner that the engine pushes back up meanwhile.
constexpr double far_corner_gain = 3;

// If the opposite corner is at the distance b′ and not b, that gain is b (b + b′) / (b² + I / m), which is
// less than 2 times this factor. It is 1 for a box.
double lopsidedness(const BodyOnFloor& setup) {
  if (setup.face[0] != Vec3{}) return 1;
  double nearest = HUGE_VAL;
  for (const Vec3& corner : setup.foot.corners) nearest = std::min(nearest, norm(corner));
  return (1 + setup.foot.radius / nearest) / 2;
}

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<TwoBodyScene> draft = draw_two_body_scene(
      draw, engine, {Shape::box, Shape::cylinder, Shape::hull, Shape::compound}, Supports::floors);
  if (!draft) draft = draw_two_body_scene(draw, engine, {Shape::sphere}, Supports::floors);
  if (!draft) return std::nullopt;
  World& world = draft->world();
  world.friction = draw_friction(draw, 0.02);
  world.steps = 40;
  slide(draw, *draft, world.steps);
  // A box floor must hold the whole run, and a huge one is a test of something else.
  const double fastest =
      draft->support().shape == Shape::plane ? top_speed(draw, 100) : std::min(top_speed(draw, 5), 5.0);
  const double slowest =
      std::clamp(draw.ranges().speed.value_or(ValueRange{}).least, std::min(0.05, fastest / 10), fastest);
  const double speed = draw.scale(slowest, fastest, std::clamp(1.0, slowest, fastest));
  const Vec3 heading = direction(draft->start().velocity);
  draft->start().velocity = speed * heading;
  const double surplus = draw.uniform(1.5, 1);
  if (draw.chance(0.4)) push(draw, engine, *draft, surplus * world.friction * draft->pressing() * heading);
  return finish(draw, engine, std::move(*draft));
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<ContactHistory> history = read_contact_history(trial.scene, runs[0], judging);
  const std::optional<BodyOnFloor> setup = history ? read_body_on_floor(*history) : std::nullopt;
  if (!setup) return undecided(not_a_body_on_a_floor);
  if (setup->spin != 0 && !history->is_ball()) return undecided("the body spins");
  Comparisons comparisons(judging, runs[0]);
  for (int frame = 0; frame <= history->steps(); ++frame) {
    const double unconverged = judging.iteration_tolerance * setup->settling * frame;
    const double position_rounding = rounding(judging, history->sizes.reach, frame);
    comparisons.at_most(lift, frame, history->contacts[frame].gap, 0,
                        setup->settling + unconverged + position_rounding, history->sizes.size);
    comparisons.reach_if_sharp("slip", setup->settling + position_rounding, setup->height);
    if (history->is_ball()) continue;
    const double difference = setup->rocking(history->state(frame).orientation);
    comparisons.at_most(
        rocking, frame, difference, 0,
        lopsidedness(*setup) * (far_corner_gain + 1 / setup->tipping_margin) * setup->settling + unconverged +
            position_rounding,
        history->sizes.size);
  }
  return result_with_contact(comparisons, *history, judging, norm(setup->slip));
}

}  // namespace

Law law() {
  return {.name = "slide-stays-flat",
          .statement = "a box within its tipping limit neither lifts nor rocks, at any speed",
          .conditions =
              "A flat body without spin whose half width exceeds μ × its half height; a ball if the engine "
              "has no box.",
          .allowance =
              "First order: s = (1 + μ) g h², the fall of one step without contact, for lift; (3 + 1/t) s "
              "for rocking, since the far corner of a box that pivots on one falls faster than its centre, "
              "and gravity rights it only by its tipping margin t.",
          .driver = "sliding speed (m/s)",
          .regimes = {"slip"},
          .generate = generate,
          .measure = measure,
          .symptom = "A sliding body lifts off or rocks"};
}

}  // namespace slipcheck::laws::slide_stays_flat
