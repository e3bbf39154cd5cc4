#include "properties/run/judge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "properties/result/tally.hpp"
#include "properties/run/sanity.hpp"
#include "scene/validate.hpp"

namespace slipcheck {
namespace {

using Status = Outcome::Status;

// The scenes of one trial within those of a batch.
struct Slice {
  std::size_t first = 0;
  std::size_t count = 0;
};

Outcome run_guarded(Engine& engine, const Scene& scene, const RunOptions& options) {
  try {
    return engine.run(scene, options);
  } catch (const std::exception& error) {
    return {.status = Status::error, .reason = fmt::format("the engine threw: {}", error.what())};
  }
}

// If a batch fails as a whole, its scenes run singly, so that only the one at fault is lost.
std::vector<Outcome> simulate(Engine& engine, std::span<const Scene> scenes, const RunOptions& options) {
  std::vector<Outcome> outcomes;
  try {
    if (!scenes.empty()) outcomes = engine.run_batch(scenes, options);
  } catch (const std::exception&) {
    outcomes.clear();
  }
  if (outcomes.size() == scenes.size()) return outcomes;
  outcomes.clear();
  for (const Scene& scene : scenes) outcomes.push_back(run_guarded(engine, scene, options));
  return outcomes;
}

Judgement rate(Measure measure) {
  if (!measure.undecided.empty()) return {.status = Status::undecided, .reason = measure.undecided};
  // An error that overflowed or is NaN is a failure, but an allowance that did excuses anything.
  if (std::isfinite(measure.error) && !(std::isfinite(measure.allowance) && measure.allowance >= 0)) {
    return {.status = Status::undecided, .reason = "the allowance is not a finite, positive number"};
  }
  const double ratio = std::abs(measure.ratio());
  return {.measure = std::move(measure), .ratio = ratio < unbounded_ratio ? ratio : unbounded_ratio};
}

Judgement apply_law(const Law& law, const Trial& trial, std::span<const Trajectory> runs, Judging judging) {
  try {
    Judgement judgement = rate(law.measure(trial, runs, judging));
    if (!judgement.failed() || judging.describe) return judgement;
    judging.describe = true;
    return rate(law.measure(trial, runs, judging));
  } catch (const std::exception& error) {
    return {.status = Status::error, .reason = fmt::format("the law's measure threw: {}", error.what())};
  }
}

// A violation in one of a trial's runs counts even if another was declined.
std::optional<Judgement> fault_in(std::span<const Scene> scenes, std::span<Outcome> outcomes) {
  const Outcome* declined = nullptr;
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    Outcome& outcome = outcomes[i];
    if (outcome.status == Status::ok) {
      if (auto why = why_malformed(scenes[i], outcome.trajectory)) {
        outcome = {.status = Status::error, .reason = *why};
      } else if (auto impossible = impossible_state(scenes[i], outcome.trajectory)) {
        return rate(*impossible);
      }
    }
    if (outcome.status == Status::error || (outcome.status != Status::ok && declined == nullptr))
      declined = &outcome;
  }
  if (declined == nullptr) return std::nullopt;
  return Judgement{.status = declined->status, .reason = declined->reason, .log = declined->log};
}

Judgement judge_runs(const Law& law, const Trial& trial, std::span<const Scene> scenes,
                     std::span<Outcome> outcomes, const Judging& judging) {
  std::optional<Judgement> fault = fault_in(scenes, outcomes);
  std::vector<Trajectory> runs;
  for (Outcome& outcome : outcomes) runs.push_back(std::move(outcome.trajectory));
  Judgement judgement = fault ? std::move(*fault) : apply_law(law, trial, runs, judging);
  const bool is_wanted = judgement.failed() || judging.describe;
  if (is_wanted && outcomes.front().status == Status::ok) judgement.run = std::move(runs.front());
  return judgement;
}

// Appends the trial's scenes, or says why it cannot be run.
std::optional<Judgement> add_scenes(const Law& law, const Trial& trial, const EngineInfo& engine,
                                    const Judging& judging, std::vector<Scene>& batch) {
  if (const auto fault = find_fault(trial.scene)) {
    return Judgement{.status = Status::undecided,
                     .reason = fmt::format("the scene is invalid: {}.{}: {}", fault->table, fault->key,
                                           without_numbers(fault->cause))};
  }
  std::vector<Scene> scenes;
  try {
    scenes = law.scenes ? law.scenes(trial, judging) : std::vector{trial.scene};
  } catch (const std::exception& error) {
    return Judgement{.status = Status::error,
                     .reason = fmt::format("the law's scenes threw: {}", error.what())};
  }
  if (scenes.empty()) return Judgement{.status = Status::undecided, .reason = "the law gave no scene to run"};
  for (const Scene& scene : scenes) {
    if (auto why = why_unsupported(engine, scene))
      return Judgement{.status = Status::unsupported, .reason = *why};
  }
  batch.insert(batch.end(), std::make_move_iterator(scenes.begin()), std::make_move_iterator(scenes.end()));
  return std::nullopt;
}

}  // namespace

std::vector<Judgement> judge(const Law& law, std::span<const Trial> trials, Subject& subject,
                             Judging judging) {
  judging.precision = subject.info.precision;
  std::vector<Judgement> judgements(trials.size());
  std::vector<Slice> slices(trials.size());
  std::vector<Scene> scenes;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const std::size_t first = scenes.size();
    if (auto declined = add_scenes(law, trials[i], subject.info, judging, scenes))
      judgements[i] = std::move(*declined);
    slices[i] = {first, scenes.size() - first};
  }
  const RunOptions options{.contacts = law.wants_contacts && subject.info.has_feature("contacts")};
  std::vector<Outcome> outcomes = simulate(*subject.engine, scenes, options);
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const auto [first, count] = slices[i];
    if (count == 0) continue;
    judgements[i] = judge_runs(law, trials[i], std::span(scenes).subspan(first, count),
                               std::span(outcomes).subspan(first, count), judging);
  }
  return judgements;
}

Judgement judge_one(const Law& law, const Trial& trial, Subject& subject, const Judging& judging) {
  return std::move(judge(law, std::span(&trial, 1), subject, judging).front());
}

}  // namespace slipcheck
