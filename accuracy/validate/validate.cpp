#include "accuracy/validate/validate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "accuracy/validate/contact_values.hpp"
#include "accuracy/validate/fit.hpp"
#include "accuracy/validate/illustration.hpp"
#include "accuracy/validate/trial_run.hpp"
#include "io/text/text.hpp"

namespace slipcheck::validation {
namespace {

std::optional<double> common_width(const Scene& scene, const MeasuredData& data) {
  std::set<double> widths;
  for (const MeasuredTrial& trial : data.trials) {
    for (const MeasuredRow& start : trial.starts) {
      if (scene.bodies[start.body].motion == Motion::dynamic)
        widths.insert(width_of(scene.bodies[start.body]));
    }
  }
  return widths.size() == 1 ? std::optional(*widths.begin()) : std::nullopt;
}

// The first dynamic body that some trial has no row of.
const Body* unmeasured_body(const Scene& scene, const MeasuredData& data) {
  std::vector<std::size_t> trials_of_body(scene.bodies.size());
  for (const MeasuredTrial& trial : data.trials) {
    for (const MeasuredRow& start : trial.starts) ++trials_of_body[start.body];
  }
  for (std::size_t body = 0; body < scene.bodies.size(); ++body) {
    if (scene.bodies[body].motion == Motion::dynamic && trials_of_body[body] < data.trials.size())
      return &scene.bodies[body];
  }
  return nullptr;
}

std::vector<std::string> notes_on_data(const Scene& scene, const MeasuredData& data, const Split& split) {
  std::vector<std::string> notes;
  if (!split.training.empty() && !split.holds_out()) {
    notes.emplace_back(
        "One trial is too few to hold any out. These errors are on the trial that was fitted to, and flatter "
        "the fit.");
  }
  if (const Body* body = unmeasured_body(scene, data)) {
    notes.push_back(
        fmt::format("A body without rows in a trial, such as '{}', starts as in the case and is not scored.",
                    printable(body->name)));
  }
  const auto starts_late = [](const MeasuredTrial& trial) { return trial.start_time != 0; };
  if (has_timed_loads(scene) && std::ranges::any_of(data.trials, starts_late))
    notes.emplace_back(
        "The times of the case's loads count from each trial's first row, which is not at time 0.");
  return notes;
}

// An engine without restitution would decline every trial. Its users run it without a bounce, and so do we.
void leave_out_restitution(Scene& scene, std::vector<Coefficient>& fitted, std::vector<std::string>& notes) {
  if (const double most = most_restitution(scene); most > 0) {
    scene = with_one_value(scene, restitution_coefficient, 0);
    notes.push_back(fmt::format(
        "This engine has no coefficient of restitution, so it runs without the case's {:g}.", most));
  }
  const auto is_restitution = [](const Coefficient& each) { return each.of_world == &World::restitution; };
  if (std::erase_if(fitted, is_restitution) > 0)
    notes.emplace_back("Restitution is not fitted, since this engine has no such coefficient.");
}

// Of the trials that were fitted to and those that are scored, each once and in the data's order.
std::vector<TrialScore> all_scores(const Bench& bench, const Scene& scene, const Split& split,
                                   std::vector<TrialScore> scores) {
  if (!split.holds_out()) return scores;
  for (TrialScore& score : score_trials(bench, scene, split.training, "scoring " + bench.engine.spec))
    scores.push_back(std::move(score));
  std::ranges::sort(scores, {}, &TrialScore::trial);
  return scores;
}

EngineValidation validate_engine(const Bench& bench, Scene scene, const Plan& plan, const Split& split) {
  const std::string& spec = bench.engine.spec;
  EngineValidation result{.spec = spec, .version = bench.engine.info.version};
  std::vector<Coefficient> fitted = plan.fitted;
  if (!bench.engine.info.has_feature("restitution")) leave_out_restitution(scene, fitted, result.notes);

  std::vector<TrialScore> scored = score_trials(bench, scene, split.scored, "scoring " + spec);
  if (!fitted.empty()) {
    FitOutcome outcome = fit_coefficients(bench, scene, fitted, split.training);
    result.notes.insert(result.notes.end(), outcome.notes.begin(), outcome.notes.end());
    result.fit = std::move(outcome.fit);
    if (result.fit) {
      result.fit->before = summarise(scored);
      scene = std::move(outcome.scene);
      scored = score_trials(bench, scene, split.scored, "scoring the fit of " + spec);
    }
  }
  result.score = summarise(scored);
  if (result.fit && split.holds_out() && result.score.mean.position > result.fit->before.mean.position)
    result.notes.emplace_back(
        "On the held-out trials, the case's own values give the smaller position error.");
  result.over_time = errors_over_time(bench.data, scored);
  if (plan.replays) result.replays = replays_of(bench, scene, scored);
  result.trials = all_scores(bench, scene, split, std::move(scored));
  return result;
}

}  // namespace

Validation validate_engines(const Case& setup, MeasuredData data, std::span<const EngineUnderTest> engines,
                            const Plan& plan, const Settings& settings) {
  Validation result{
      .case_name = setup.name, .data_file = data.file_name, .trials_in_data = data.trials.size()};
  data.trials.resize(std::min(data.trials.size(), plan.most_trials));
  for (const MeasuredTrial& trial : data.trials) result.trial_names.push_back(trial.name);
  result.width = common_width(setup.scene, data);
  if (plan.fitted.empty()) {
    result.split.scored.resize(data.trials.size());
    std::iota(result.split.scored.begin(), result.split.scored.end(), 0);
  } else {
    result.split = split_trials(data.trials.size(), plan.most_training);
  }
  result.notes = notes_on_data(setup.scene, data, result.split);
  for (const EngineUnderTest& engine : engines) require_trials_fit({engine, data, settings}, setup.scene);
  for (const EngineUnderTest& engine : engines)
    result.engines.push_back(validate_engine({engine, data, settings}, setup.scene, plan, result.split));
  return result;
}

TrialScore::Status gravest_status(const Validation& validation) {
  TrialScore::Status gravest = TrialScore::Status::judged;
  for (const EngineValidation& engine : validation.engines) {
    for (const TrialScore& trial : engine.trials) gravest = std::max(gravest, trial.status);
  }
  return gravest;
}

}  // namespace slipcheck::validation
