#include "properties/gate/recheck.hpp"

#include <algorithm>
#include <cmath>

#include "properties/gate/cases.hpp"
#include "properties/measure/allowance.hpp"
#include "properties/measure/transform.hpp"
#include "properties/result/marks.hpp"
#include "properties/result/pairing.hpp"
#include "properties/trial/pipeline.hpp"

namespace slipcheck {
namespace {

// A trial that goes either way with equal chance is taken for steady once in 2^32 times. Over trials whose
// chances are spread evenly, 2 / (32 × 32) of those that changed by luck are.
constexpr int reruns = 32;

// The directions that a scene may have put exactly along one of the world's axes.
std::vector<Vec3> directions_in(const Scene& scene) {
  std::vector<Vec3> directions{scene.world.gravity};
  for (const Body& body : scene.bodies) {
    const BodyState& start = body.start;
    directions.insert(directions.end(), {start.velocity, start.position - scene.bodies[0].start.position,
                                         rotate(start.orientation, {0, 0, 1})});
    if (body.motion == Motion::dynamic &&
        (body.shape == Shape::box || body.shape == Shape::hull || body.shape == Shape::compound))
      directions.push_back(rotate(start.orientation, {1, 0, 0}));
  }
  return directions;
}

// The part of a small turn that leaves each of those along its axis.
Vec3 keeping_alignment(Vec3 turn, const Scene& scene) {
  for (const Vec3& along : directions_in(scene)) {
    for (int axis = 0; axis < 3; ++axis) {
      const int next = (axis + 1) % 3, last = (axis + 2) % 3;
      // A quarter turn is exact only to the rounding of a double.
      if (std::hypot(along[next], along[last]) < 1e-12 * std::abs(along[axis])) turn[next] = turn[last] = 0;
    }
  }
  return turn;
}

// Masses, lengths, times and the frame's angles each change by up to 16 ε, which gives numbers other last
// bits. That can take a scene just past a profile's range, such as one fixed step, so the ranges are set
// aside.
Scene with_other_rounding(const Scene& scene, Precision precision, int rerun, bool keeps_ties) {
  const Tape tape = random_tape(0, "recheck", rerun);
  Draw draw(tape);
  const auto nudge = [&] { return draw.around_zero(16 * epsilon(precision)); };
  const Vec3 turn{nudge(), nudge(), nudge()};
  return transformed(scene, {.turn = rotation(keeps_ties ? keeping_alignment(turn, scene) : turn),
                             .mass = 1 + nudge(),
                             .length = 1 + nudge(),
                             .time = 1 + nudge()});
}

// The law, but the engine gets each body turned by up to 2 ε, as its own arithmetic might have done. The
// measure still sees the exact scene, so that a face which lies flat still meets the law's conditions.
Law with_rounded_orientations(Law law, Precision precision, int rerun) {
  law.scenes = [exact = law.scenes, precision, rerun](const Trial& trial, const Judging& judging) {
    const Tape tape = random_tape(1, "recheck", rerun);
    std::vector<Scene> scenes = exact ? exact(trial, judging) : std::vector{trial.scene};
    for (Scene& scene : scenes) {
      Draw draw(tape);
      const auto nudge = [&] { return draw.around_zero(2 * epsilon(precision)); };
      for (Body& body : scene.bodies)
        body.start.orientation = rotation({nudge(), nudge(), nudge()}) * body.start.orientation;
    }
    return scenes;
  };
  return law;
}

// `is_change` tells whether the mark of a rerun still differs from the remembered one.
bool is_steady(const Law& law, std::int64_t index, const std::function<bool(char)>& is_change,
               bool keeps_ties, EngineInstance& instance, const Settings& settings) {
  TrialRecord drawn{.recipe = recipe_of(law, settings.seed, index)};
  draw_trial(law, instance.info, settings.judging.profile, drawn);
  for (int rerun = 0; rerun < reruns && drawn.trial && !settings.stopped(); ++rerun) {
    const Trial trial{with_other_rounding(drawn.trial->scene, instance.info.precision, rerun, keeps_ties),
                      drawn.trial->parameters};
    const bool rounds_bodies = !keeps_ties && rerun % 2 == 1;
    const Judgement again =
        run_trial(rounds_bodies ? with_rounded_orientations(law, instance.info.precision, rerun) : law, trial,
                  instance, without_ranges(settings.judging))
            .judgement;
    if (again.erred()) break;
    if (again.judged() && !is_change(mark_of(again.ratio))) return false;
  }
  return true;
}

}  // namespace

bool needs_recheck(const Result& result) {
  const std::optional<Pairing> pairing = pair_trials(result);
  return pairing && pairing->worse + pairing->better > 0 &&
         (result.baseline || result.precedent->has_known_faults);
}

void recheck_law(const Law& law, Result& result, EngineInstance& instance, const Settings& settings) {
  const Precedent& precedent = *result.precedent;
  std::vector<std::int64_t>& erratic = result.tally.erratic;
  // Trials that moved both ways are the sign of luck, which then decides the scenes with exact ties too.
  const bool keeps_ties = worse_trials(result).empty() || better_trials(result).empty();
  for (const bool for_worse : {true, false}) {
    std::int64_t steady = 0;
    for (const std::int64_t index : for_worse ? worse_trials(result) : better_trials(result)) {
      if (steady == telling_trials) break;
      const char before = precedent.marks[index];
      const auto is_change = [&](char now) {
        return for_worse ? is_worse(before, now) : is_worse(now, before);
      };
      if (is_steady(law, index, is_change, keeps_ties, instance, settings)) {
        ++steady;
      } else {
        erratic.push_back(index);
      }
    }
  }
  std::sort(erratic.begin(), erratic.end());
}

void recheck_case(const Case& checked, Result& result, EngineInstance& instance, const Settings& settings) {
  const Pairing first = *pair_trials(result);
  Settings plain = settings;
  plain.reference = {};  // no playback
  plain.judging = without_ranges(settings.judging);
  for (int rerun = 0; rerun < reruns && !settings.stopped(); ++rerun) {
    Case other = checked;
    other.scene = with_other_rounding(checked.scene, instance.info.precision, rerun, true);
    Result again = result_for(other, result.engine);
    again.baseline = result.baseline;
    again.precedent = result.precedent;
    check_case(other, again, instance, plain);
    if (again.tally.errors.count > 0) return;
    const Pairing now = *pair_trials(again);
    if (again.tally.judged > 0 && (first.worse > 0 ? now.worse : now.better) == 0) {
      result.tally.erratic = {0};
      return;
    }
  }
}

}  // namespace slipcheck
