#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/causes.hpp"
#include "properties/measure/footing.hpp"

namespace slipcheck::laws::slide_stays_flat {
namespace {

constexpr Quantity lift{"lift", "m"};
constexpr Quantity rocking{"height of one corner over another", "m"};

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<Stage> stage = draw_stage(draw, engine, {Shape::box}, Supports::floors);
  if (!stage) stage = draw_stage(draw, engine, {Shape::sphere}, Supports::floors);
  if (!stage) return std::nullopt;
  World& world = stage->world();
  world.friction = draw_friction(draw, 0.02);
  world.steps = 40;
  slide(draw, *stage, world.steps);
  const double speed = draw.scale(0.05, stage->support().shape == Shape::plane ? 100 : 5, 1);
  const Vec3 heading = direction(stage->start().velocity);
  stage->start().velocity = speed * heading;
  const double surplus = draw.uniform(1.5, 1);
  if (draw.chance(0.4)) push(draw, engine, *stage, surplus * world.friction * stage->pressing() * heading);
  return finish(draw, engine, std::move(*stage));
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<Encounter> encounter = read_encounter(trial.scene, runs[0], judging);
  const std::optional<Footing> footing = encounter ? read_footing(*encounter) : std::nullopt;
  if (!footing) return undecided(no_footing);
  if (footing->spin != 0 && !encounter->is_ball()) return undecided("the box spins");
  Findings findings(judging, runs[0]);
  for (int frame = 0; frame <= encounter->steps(); ++frame) {
    const double unconverged = judging.iteration_tolerance * footing->settling * frame;
    const double blur = rounding(judging, encounter->sizes.reach, frame);
    findings.at_most(lift, frame, encounter->touches[frame].gap, 0, footing->settling + unconverged + blur);
    findings.reach_if_sharp("slip", footing->settling + blur, footing->height);
    if (encounter->is_ball()) continue;
    const Vec3 up = rotate(inverse(encounter->state(frame).orientation), footing->normal);
    const double difference = 2 * (std::abs(dot(up, footing->face[0])) + std::abs(dot(up, footing->face[1])));
    findings.at_most(rocking, frame, difference, 0,
                     (3 + 1 / footing->tipping_margin) * footing->settling + unconverged + blur);
  }
  Measure result = described(findings, *encounter, judging, norm(footing->slip));
  if (wants_diagnosis(result, judging) && result.step > 0)
    attribute(result, lift_cause(*encounter, result.step - 1));
  return result;
}

}  // namespace

Law law() {
  return {.name = "slide-stays-flat",
          .statement = "a box within its tipping limit neither lifts nor rocks, at any speed",
          .conditions =
              "A flat box without spin whose half width exceeds μ × its half height; a ball if the engine "
              "has no box.",
          .allowance =
              "First order: s = (1 + μ) g h², the fall of one step without contact, for lift; (3 + 1/t) s "
              "for rocking, since the far corner of a box that pivots on one falls faster than its centre, "
              "and gravity rights it only by its tipping margin t.",
          .driver = "sliding speed (m/s)",
          .regimes = {"slip"},
          .generate = generate,
          .measure = measure};
}

}  // namespace slipcheck::laws::slide_stays_flat
