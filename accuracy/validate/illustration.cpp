#include "accuracy/validate/illustration.hpp"

#include <algorithm>

#include "accuracy/validate/trial_run.hpp"

namespace slipcheck::validation {
namespace {

// Some of the times at which the trial has rows, with the first and the last.
std::vector<double> times_to_show(const MeasuredTrial& trial, std::size_t bodies) {
  constexpr std::size_t most_frames = 200;
  constexpr std::size_t most_poses = 5000;  // some 250 kB of the page
  std::vector<double> all;
  for (const MeasuredRow& row : trial.rows) {
    if (all.empty() || row.time > all.back()) all.push_back(row.time);
  }
  const std::size_t frames =
      std::min(all.size(), std::clamp<std::size_t>(most_poses / bodies, 2, most_frames));
  std::vector<double> times(frames);
  for (std::size_t i = 0; i < frames; ++i) times[i] = all[i * (all.size() - 1) / (frames - 1)];
  return times;
}

// A body without a row at some time stays where it was last seen.
void record_frames(Replay& replay, const MeasuredTrial& trial, const TrialRun& run) {
  const double unknown = std::nan("");
  Frame measured(run.scene.bodies.size(), {.position = {unknown, unknown, unknown}});
  auto row = trial.rows.begin();
  for (const double time : replay.times) {
    Frame& simulated = replay.simulated.emplace_back();
    for (int body = 0; body < std::ssize(measured); ++body) {
      simulated.push_back(run.state_at(time, body));
      if (run.scene.bodies[body].motion != Motion::dynamic) measured[body] = simulated.back();
    }
    for (; row != trial.rows.end() && row->time <= time; ++row) measured[row->body] = row->state;
    replay.measured.push_back(measured);
  }
}

}  // namespace

std::vector<ErrorAtTime> errors_over_time(const MeasuredData& data, std::span<const TrialScore> trials) {
  constexpr double spans = 50;
  std::vector<double> durations;
  for (const TrialScore& score : trials) {
    if (score.judged()) durations.push_back(data.trials[score.trial].duration());
  }
  if (durations.empty()) return {};
  std::ranges::sort(durations, std::greater<>());
  const double end = durations[durations.size() / 10];
  struct Span {
    double time_sum = 0;
    double rows = 0;
    MeanErrors errors;
  };
  std::vector<Span> all(static_cast<std::size_t>(spans) + 1);
  for (const TrialScore& score : trials) {
    for (std::size_t i = 0; i < score.rows.size(); ++i) {
      const double time = data.trials[score.trial].rows[i].time;
      if (time > end) break;
      Span& span = all[static_cast<std::size_t>(std::ceil(time / end * spans))];
      span.time_sum += time;
      ++span.rows;
      span.errors.add(score.rows[i]);
    }
  }
  std::vector<ErrorAtTime> curve;
  for (const Span& span : all) {
    if (!span.errors.empty()) curve.push_back({span.time_sum / span.rows, span.errors.mean()});
  }
  return curve;
}

std::vector<Replay> replays_of(const Bench& bench, const Scene& base, std::span<const TrialScore> trials) {
  std::vector<const TrialScore*> ranked;
  for (const TrialScore& score : trials) {
    if (score.judged()) ranked.push_back(&score);
  }
  std::ranges::stable_sort(ranked, {}, [](const TrialScore* score) { return score->mean.position; });
  std::vector<std::pair<const char*, const TrialScore*>> chosen;
  if (ranked.size() == 1) chosen = {{"only", ranked[0]}};
  if (ranked.size() > 1) chosen = {{"best", ranked.front()}, {"worst", ranked.back()}};
  if (ranked.size() > 2) chosen.emplace(chosen.begin() + 1, "median", ranked[ranked.size() / 2]);

  std::vector<Replay> replays;
  EngineInstance instance(bench.engine.make);
  for (const auto& [rank, score] : chosen) {
    const MeasuredTrial& trial = bench.data.trials[score->trial];
    const TrialRun run = std::move(run_trials(instance, base, std::array{&trial}).front());
    if (run.status != TrialScore::Status::judged) continue;
    const auto furthest = std::ranges::max_element(score->rows, {}, &Errors::position) - score->rows.begin();
    replays.push_back({.rank = rank,
                       .trial = trial.name,
                       .mean = score->mean,
                       .scene = run.scene,
                       .body = trial.rows[furthest].body,
                       .times = times_to_show(trial, base.bodies.size())});
    record_frames(replays.back(), trial, run);
  }
  return replays;
}

}  // namespace slipcheck::validation
