#include "properties/result/finding.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace slipcheck {
namespace {

// A mechanism has one finding, whichever cure was found for it.
bool has_same_cause(const Finding& a, const Finding& b) {
  return a.engine == b.engine && a.examined == b.examined && a.mechanism == b.mechanism &&
         (!a.mechanism.empty() || a.cured_by == b.cured_by);
}

void add_counts(Finding& into, const Finding& part) {
  for (const auto& [result, trials] : part.results) into.results[result] += trials;
  into.worse += part.worse;
  into.adopted += part.adopted;
  into.rarer += part.rarer;
  into.sizes.share.merge(part.sizes.share);
  into.sizes.length.merge(part.sizes.length);
  into.sizes.speed.merge(part.sizes.speed);
  for (const auto& [trait, count] : part.traits) {
    into.traits[trait].kind = count.kind;
    into.traits[trait].trials += count.trials;
    into.traits[trait].thousandths_by_chance += count.thousandths_by_chance;
  }
}

void take_example(Finding& into, Finding&& part) {
  into.title = std::move(part.title);
  into.example_of = std::move(part.example_of);
  into.example_is_case = part.example_is_case;
  into.example = std::move(part.example);
  into.playback = std::move(part.playback);
  into.plainness = part.plainness;
}

bool has_plainer_example(const Finding& a, const Finding& b) {
  const auto rank = [](const Finding& finding) {
    return std::tuple(finding.example_of.empty(), -finding.plainness, finding.example_of,
                      finding.example.trial);
  };
  return rank(a) < rank(b);
}

// The sum of the trials' errors, each as a share of its effect. One that is larger than its effect counts as
// 1, so that a few wild trials do not outweigh many that are plainly wrong.
double seriousness(const Finding& finding) {
  double sum = 0;
  for (const auto& [bin, trials] : finding.sizes.share.bins)
    sum += std::min(Distribution::edge(bin), 1.0) * static_cast<double>(trials);
  return sum;
}

void fold_into_unexplained(std::vector<Finding>& findings, std::vector<Finding>::iterator rare) {
  Finding part = std::move(*rare);
  findings.erase(rare);
  part.rarer = trials_in(part);
  part.mechanism = part.probed = "";
  part.cured_by = {};
  part.adopted = part.rerun = part.cured = 0;
  part.plainness = -1;  // its example shows a fault that has a cause
  add_finding(findings, std::move(part));
}

// A change of any setting moves a few marginal trials under their allowance, so those few show no cure.
bool is_cured_by_chance(const Finding& finding, std::int64_t failing) {
  constexpr std::int64_t telling = 5;
  return finding.mechanism.empty() && !finding.cured_by.empty() && trials_in(finding) < telling &&
         100 * trials_in(finding) < failing;
}

}  // namespace

std::optional<double> share_of(const Measure& measure) {
  const double effect = effect_of(measure);
  if (!(effect > 0)) return std::nullopt;
  const double share = measure.error / effect;
  return share < unbounded_ratio ? share : unbounded_ratio;
}

std::int64_t trials_in(const Finding& finding) {
  std::int64_t sum = 0;
  for (const auto& [result, trials] : finding.results) sum += trials;
  return sum;
}

std::vector<std::string> results_in(const Finding& finding) {
  std::multimap<std::int64_t, std::string, std::greater<>> by_trials;
  for (const auto& [result, trials] : finding.results) by_trials.emplace(trials, result);
  std::vector<std::string> names;
  for (const auto& [trials, result] : by_trials) names.push_back(result);
  return names;
}

void add_finding(std::vector<Finding>& findings, Finding&& part) {
  const auto same =
      std::ranges::find_if(findings, [&](const Finding& other) { return has_same_cause(other, part); });
  if (same == findings.end()) {
    findings.push_back(std::move(part));
    return;
  }
  add_counts(*same, part);
  if (same->cured_by.empty()) same->cured_by = part.cured_by;
  if (same->cured_by == part.cured_by) {
    same->rerun += part.rerun;
    same->cured += part.cured;
  }
  if (has_plainer_example(part, *same)) take_example(*same, std::move(part));
}

void rank_findings(std::vector<Finding>& findings) {
  std::int64_t failing = 0;
  for (const Finding& finding : findings) failing += trials_in(finding);
  const auto keep_rank = [&](const Finding& finding) {
    return std::tuple(!is_explained(finding), !is_cured_by_chance(finding, failing), trials_in(finding),
                      finding.mechanism, finding.cured_by);
  };
  while (!findings.empty()) {
    const auto rarest = std::ranges::min_element(findings, {}, keep_rank);
    if (findings.size() <= most_findings && !is_cured_by_chance(*rarest, failing)) break;
    fold_into_unexplained(findings, rarest);
  }
  for (Finding& finding : findings) {
    // One law's symptom would be a wrong title for failures that lie mostly in others.
    const auto shown = finding.results.find(finding.example_of);
    if (!is_explained(finding) && shown != finding.results.end() && 2 * shown->second < trials_in(finding))
      finding.title = "Failures that no known cause explains";
  }
  std::ranges::sort(findings, {}, [](const Finding& finding) {
    return std::tuple(!finding.examined, -seriousness(finding), -trials_in(finding), finding.mechanism,
                      finding.cured_by);
  });
}

}  // namespace slipcheck
