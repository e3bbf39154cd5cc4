#include "properties/shrink/playback.hpp"

#include <algorithm>
#include <set>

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

Track track_of(const Judgement& judgement, const std::vector<int>& steps) {
  const std::vector<double>& series = judgement.measure.series;
  Track track;
  for (const int step : steps) {
    if (step >= std::ssize(judgement.run.states)) break;
    Frame& frame = track.frames.emplace_back();
    for (const BodyState& state : judgement.run.states[step]) frame.push_back(coarse(state));
    if (!series.empty()) track.series.push_back(step < std::ssize(series) ? series[step] : std::nan(""));
  }
  return track;
}

}  // namespace

Playback play_back(const Law& law, const Trial& trial, EngineInstance& instance, const Settings& settings) {
  if (!settings.reference || settings.stopped() || trial.scene.bodies.size() > most_bodies) return {};
  Judging judging = settings.judging;
  judging.describe = true;
  const Judgement seen = run_trial(law, trial, instance, judging).judgement;
  if (seen.run.states.empty()) return {};
  Playback playback{.steps = choose_steps(trial.scene, seen.measure.step)};
  playback.engine = track_of(seen, playback.steps);
  if (!is_cheap_for_reference(trial.scene)) return playback;
  EngineInstance reference(settings.reference);
  const Judgement right = run_trial(law, trial, reference, judging).judgement;
  if (settings.stopped()) return {};  // so that a resumed campaign makes it whole
  playback.reference = track_of(right, playback.steps);
  // A law with several checks may have picked another one for the reference.
  if (right.measure.quantity != seen.measure.quantity) playback.reference.series.clear();
  return playback;
}

}  // namespace slipcheck
