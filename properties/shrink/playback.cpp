#include "properties/shrink/playback.hpp"

#include <algorithm>
#include <set>

#include "properties/shrink/difference.hpp"
#include "scene/validate.hpp"

namespace slipcheck {
namespace {

constexpr std::size_t most_bodies = 64;
constexpr int most_frames = 100;
constexpr int most_states = 1200;  // frames times bodies

// The reference's cost grows with the square of the bodies that touch, or faster.
bool is_cheap_for_reference(const Scene& scene) {
  constexpr double most_work = 6000;
  const auto moving = static_cast<double>(std::ranges::count(scene.bodies, Motion::dynamic, &Body::motion));
  return moving * moving * scene.world.steps <= most_work;
}

// Evenly spaced, with both ends and both sides of the failing step.
std::vector<int> choose_steps(const Scene& scene, int failing_step) {
  const int last = scene.world.steps;
  const int frames = std::min(most_frames, most_states / static_cast<int>(scene.bodies.size()));
  std::set<int> steps{last, std::clamp(failing_step - 1, 0, last), std::clamp(failing_step, 0, last)};
  for (int step = 0; step < last; step += 1 + last / frames) steps.insert(step);
  return {steps.begin(), steps.end()};
}

// Six decimals are more than a picture shows, and a third of the text of a double.
double coarse(double value) { return std::round(value * 1e6) / 1e6; }
Vec3 coarse(const Vec3& v) { return {coarse(v.x), coarse(v.y), coarse(v.z)}; }
BodyState coarse(const BodyState& state) {
  const Quat& q = state.orientation;
  return {coarse(state.position),
          {coarse(q.w), coarse(q.x), coarse(q.y), coarse(q.z)},
          coarse(state.velocity),
          coarse(state.angular_velocity)};
}

Track track_of(const Trajectory& run, const std::vector<double>& series, const std::vector<int>& steps) {
  Track track;
  for (const int step : steps) {
    if (step >= std::ssize(run.states)) break;
    Frame& frame = track.frames.emplace_back();
    for (const BodyState& state : run.states[step]) frame.push_back(coarse(state));
    if (!series.empty()) track.series.push_back(step < std::ssize(series) ? series[step] : std::nan(""));
  }
  return track;
}

// The second of a law's scenes, unless a later one is plainly what the first is held against: the same scene
// again, or one with fewer bodies, such as a whole floor in place of tiles.
std::size_t index_of_twin(const std::vector<Scene>& scenes) {
  const auto twin = std::find_if(scenes.begin() + 1, scenes.end(), [&](const Scene& other) {
    return other == scenes.front() || other.bodies.size() < scenes.front().bodies.size();
  });
  return twin == scenes.end() ? 1 : twin - scenes.begin();
}

TwinTrack twin_track_of(const Law& law, const Trial& trial, const Judgement& seen, const Judging& judging,
                        std::vector<int> steps) {
  if (seen.other_runs.empty()) return {};
  const std::vector<Scene> scenes = law.scenes(trial, judging);
  const std::size_t index = index_of_twin(scenes);
  const Scene& twin = scenes.at(index);
  // results.json holds the twin as a case file, which must be valid.
  if (twin.bodies.size() > most_bodies || find_fault(twin)) return {};
  // A twin that takes finer steps is shown at the same times.
  const World& world = trial.scene.world;
  const int refinement =
      twin.world.dt < world.dt ? std::max(1, twin.world.steps / std::max(1, world.steps)) : 1;
  for (int& step : steps) step *= refinement;
  return {twin, difference_text(trial.scene, twin), track_of(seen.other_runs.at(index - 1), {}, steps)};
}

// For the reference, a law may have picked another check, or another body or component of the same one. The
// sign of the last two is that the reference would seem to fail as the engine does.
bool can_share_a_chart(const Measure& right, const Measure& seen) {
  if (right.quantity != seen.quantity) return false;
  if (seen.ratio() <= 1 || seen.step < 0 || seen.step >= std::ssize(right.series)) return true;
  const double side = std::copysign(1.0, seen.measured - seen.expected);
  const bool seems_to_fail = side * (right.series[seen.step] - seen.expected) > seen.allowance;
  return !seems_to_fail;
}

}  // namespace

Playback play_back(const Law& law, const Trial& trial, EngineInstance& instance, const Settings& settings) {
  if (!settings.reference || settings.stopped() || trial.scene.bodies.size() > most_bodies) return {};
  Judging judging = settings.judging;
  judging.describe = true;
  judging.precision = instance.info.precision;
  const Judgement seen = run_trial(law, trial, instance, judging).judgement;
  if (seen.run.states.empty()) return {};
  Playback playback{.steps = choose_steps(trial.scene, seen.measure.step)};
  playback.engine = track_of(seen.run, seen.measure.series, playback.steps);
  playback.twin = twin_track_of(law, trial, seen, judging, playback.steps);
  if (!is_cheap_for_reference(trial.scene)) return playback;
  EngineInstance reference(settings.reference);
  const Judgement right = run_trial(law, trial, reference, judging).judgement;
  if (settings.stopped()) return {};  // so that a resumed campaign makes it whole
  playback.reference = track_of(right.run, right.measure.series, playback.steps);
  if (!can_share_a_chart(right.measure, seen.measure)) playback.reference.series.clear();
  return playback;
}

}  // namespace slipcheck
