#include "accuracy/sweep/ranking.hpp"

#include <algorithm>
#include <tuple>

#include "scene/profile.hpp"

namespace slipcheck::sweep {
namespace {

// Chosen: a dropped object is no worse for how far it then falls.
constexpr double most_tolerances = 1000;

constexpr double score_resolution = 1e-3;  // a share of the score

Severities worst_of(const std::vector<JudgedSetting>& settings, Severities JudgedSetting::*part) {
  Severities worst;
  for (const JudgedSetting& setting : settings) {
    for (const auto& [name, severity] : setting.*part) worst[name] = std::max(worst[name], severity);
  }
  return worst;
}

double mean_of(const Severities& own, const Severities& worst) {
  double sum = 0;
  for (const auto& [name, severity] : worst) sum += own.contains(name) ? own.at(name) : severity;
  return worst.empty() ? 0 : sum / static_cast<double>(worst.size());
}

}  // namespace

double severity_of(double tolerances) {
  return std::log1p(tolerances < most_tolerances ? tolerances : most_tolerances);
}

Severities severities_of(std::span<const Result> results, const FailingTrials& failing,
                         const Profile& yardstick) {
  // Only so many failing trials are kept, and those stand for the rest.
  std::vector<double> sums(results.size()), kept(results.size());
  for (const FailingTrial& trial : failing.in_order()) {
    const Measure& measure = trial.judgement().measure;
    const double tolerance = tolerated(yardstick, measure.unit, effect_of(measure));
    sums[trial.result] += severity_of(tolerance > 0 ? measure.error / tolerance : trial.judgement().ratio);
    ++kept[trial.result];
  }
  Severities severities;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Tally& tally = results[i].tally;
    if (tally.judged + tally.errors.count == 0) continue;
    const double sum = (kept[i] > 0 ? sums[i] / kept[i] : 0) * static_cast<double>(tally.failed) +
                       severity_of(HUGE_VAL) * static_cast<double>(tally.errors.count);
    severities[std::to_string(i)] = sum / static_cast<double>(tally.judged + tally.errors.count);
  }
  return severities;
}

std::vector<SweepSetting> ranked(std::vector<JudgedSetting> settings) {
  const Severities worst_tasks = worst_of(settings, &JudgedSetting::tasks);
  const Severities worst_laws = worst_of(settings, &JudgedSetting::laws);
  const double parts = worst_tasks.empty() || worst_laws.empty() ? 1 : 2;
  for (JudgedSetting& setting : settings)
    setting.row.score =
        std::expm1((mean_of(setting.tasks, worst_tasks) + mean_of(setting.laws, worst_laws)) / parts);
  // Scores that differ only by rounding keep the order in which the settings were given.
  std::ranges::stable_sort(settings, {}, [](const JudgedSetting& setting) {
    const double score = setting.row.score;
    return std::tuple(setting.tasks.empty() && setting.laws.empty(),
                      std::round(std::log(score) / score_resolution), score == 0 ? setting.typical_ratio : 0);
  });
  std::vector<SweepSetting> rows(settings.size());
  std::ranges::transform(settings, rows.begin(), &JudgedSetting::row);
  return rows;
}

}  // namespace slipcheck::sweep
