#include "accuracy/validate/score.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <numbers>

#include "accuracy/validate/trial_run.hpp"
#include "io/measured/csv.hpp"
#include "properties/trial/jobs.hpp"
#include "scene/shapes/shapes.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::validation {
namespace {

constexpr double half_turn = 180;  // degrees

struct Batch {
  std::size_t first = 0;  // its place among the trials to score
  std::vector<const MeasuredTrial*> trials;
};

// The float solver is several times as fast on scenes that it gets together. The cuts do not depend on the
// number of jobs.
std::vector<Batch> batches_of(const MeasuredData& data, const Scene& base,
                              std::span<const std::size_t> trials) {
  constexpr std::size_t most_trials = 16;
  constexpr double most_states = 1e6;  // some 100 MB
  std::vector<Batch> batches;
  double states = 0;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const MeasuredTrial& trial = data.trials[trials[i]];
    const double more = (trial.duration() / base.world.dt + 2) * static_cast<double>(base.bodies.size());
    if (batches.empty() || batches.back().trials.size() == most_trials || states + more > most_states) {
      batches.push_back({.first = i});
      states = 0;
    }
    batches.back().trials.push_back(&trial);
    states += more;
  }
  return batches;
}

// Of a run that is not judged: the errors of bodies that stay at their start.
TrialScore score_run(const TrialRun& run, const Scene& base, const MeasuredTrial& trial) {
  TrialScore score{.status = run.status, .reason = run.reason};
  const Scene start = score.judged() ? Scene{} : scene_of(base, trial);
  MeanErrors rows;
  for (const MeasuredRow& row : trial.rows) {
    const BodyState state = score.judged() ? run.state_at(row.time, row.body) : start.bodies[row.body].start;
    const Errors errors = errors_between(state, row.state, width_of(base.bodies[row.body]));
    rows.add(errors);
    if (score.judged()) score.rows.push_back(errors);
  }
  score.mean = rows.mean();
  return score;
}

void charge_unjudged(std::vector<TrialScore>& scores) {
  const auto greater = [](const Errors& a, const Errors& b) {
    return Errors{std::max(a.position, b.position), std::max(a.relative, b.relative), half_turn};
  };
  Errors worst;
  for (const TrialScore& score : scores) {
    if (score.judged()) worst = greater(worst, score.mean);
  }
  for (TrialScore& score : scores) {
    if (!score.judged()) score.mean = greater(worst, score.mean);
  }
}

}  // namespace

double width_of(const Body& body) {
  const Vec3 widths = model_of(body.shape).widths(body);
  return std::min({widths.x, widths.y, widths.z});
}

Errors errors_between(const BodyState& simulated, const BodyState& measured, double width) {
  const double distance = norm(simulated.position - measured.position);
  const double angle = norm(rotation_vector(simulated.orientation * inverse(measured.orientation)));
  return {distance, distance / width, angle * half_turn / std::numbers::pi};
}

void MeanErrors::add(const Errors& errors) {
  sum_ = {sum_.position + errors.position, sum_.relative + errors.relative, sum_.rotation + errors.rotation};
  ++count_;
}

Errors MeanErrors::mean() const {
  const double count = empty() ? std::nan("") : count_;
  return {sum_.position / count, sum_.relative / count, sum_.rotation / count};
}

void require_trials_fit(const Bench& bench, const Scene& base) {
  for (const MeasuredTrial& trial : bench.data.trials) {
    try {
      require_trajectory_fits(scene_of(base, trial),
                              frame_stride(bench.engine.info, base, std::array{&trial}));
    } catch (const InputError&) {
      refuse_line(
          bench.data.file_name, trial.line,
          fmt::format("the trajectory of this trial of {:.6g} s would pass the limit of {} MiB of memory; "
                      "shorten it, or lengthen the case's dt",
                      trial.duration(), limits::trajectory_bytes / limits::mebibyte));
    }
  }
}

std::vector<TrialScore> score_trials(const Bench& bench, const Scene& base,
                                     std::span<const std::size_t> trials, const std::string& activity) {
  const std::vector<Batch> batches = batches_of(bench.data, base, trials);
  std::vector<TrialScore> scores(trials.size());
  std::mutex progress_mutex;
  double done = 0;
  for_each_task(bench.engine.make, bench.settings, std::ssize(batches),
                [&](EngineInstance& instance, std::int64_t task) {
                  const Batch& batch = batches[task];
                  const std::vector<TrialRun> runs = run_trials(instance, base, batch.trials);
                  for (std::size_t i = 0; i < runs.size(); ++i) {
                    scores[batch.first + i] = score_run(runs[i], base, *batch.trials[i]);
                    scores[batch.first + i].trial = trials[batch.first + i];
                  }
                  const std::scoped_lock lock(progress_mutex);
                  done += 1 / static_cast<double>(batches.size());
                  if (bench.settings.progress) bench.settings.progress({.activity = activity, .done = done});
                });
  charge_unjudged(scores);
  return scores;
}

Score summarise(std::span<const TrialScore> trials) {
  const auto judged = static_cast<std::size_t>(std::ranges::count_if(trials, &TrialScore::judged));
  MeanErrors errors;
  for (const TrialScore& trial : trials) {
    if (judged > 0) errors.add(trial.mean);
  }
  return {trials.size(), judged, errors.mean()};
}

}  // namespace slipcheck::validation
