#include "properties/findings/findings.hpp"

#include <algorithm>
#include <set>

#include "properties/findings/examples.hpp"
#include "properties/findings/traits.hpp"
#include "properties/result/pairing.hpp"
#include "properties/trial/jobs.hpp"

namespace slipcheck {
namespace findings {
namespace {

void add_sizes(ErrorSizes& sizes, const Measure& measure) {
  if (const std::optional<double> share = share_of(measure)) sizes.share.add(*share);
  const double error = measure.error < unbounded_ratio ? measure.error : unbounded_ratio;
  if (measure.unit == "m") sizes.length.add(error);
  if (measure.unit == "m/s") sizes.speed.add(error);
}

// By result. A case is one trial, whichever of its parts failed.
std::vector<std::set<std::int64_t>> worse_than_before(std::span<const Result> results) {
  std::vector<std::set<std::int64_t>> worse;
  for (const Result& result : results) {
    std::set<std::int64_t>& own = worse.emplace_back();
    if (result.verdict != Verdict::fail || !result.precedent) continue;
    if (result.kind == Kind::case_file) own = {0, 1};
    if (result.kind != Kind::law || !pair_trials(result)) continue;
    for (const std::int64_t index : worse_trials(result)) own.insert(index);
  }
  return worse;
}

std::string symptom_of(const FailingTrial& failing) {
  return failing.law->symptom.empty() ? "The law " + failing.law->name + " is broken" : failing.law->symptom;
}

// The trials that were laid to one cause.
struct Group {
  Finding finding;
  std::vector<std::size_t> trials;
};

std::vector<Group> group_by_cause(const Examination& examination) {
  std::map<std::pair<std::optional<std::size_t>, Cure>, std::vector<std::size_t>> by_cause;
  for (std::size_t i = 0; i < examination.trials.size(); ++i) {
    const Attribution& attribution = examination.attributions[i];
    by_cause[{attribution.mechanism(), attribution.mechanism() ? Cure{} : attribution.cure}].push_back(i);
  }
  std::vector<Group> groups;
  groups.reserve(by_cause.size());
  for (const auto& [cause, trials] : by_cause)
    groups.push_back({finding_for(examination, examination.attributions[trials.front()]), trials});
  return groups;
}

void count_cured(Group& group, const Examination& examination) {
  Finding& finding = group.finding;
  if (const auto mechanism = examination.attributions[group.trials.front()].mechanism()) {
    finding.adopted = std::ranges::count_if(group.trials, [&](std::size_t trial) {
      return examination.attributions[trial].adopted_by.has_value();
    });
    finding.rerun = std::ssize(examination.cures[*mechanism].rerun);
    finding.cured = std::ssize(examination.cures[*mechanism].passed);
  } else if (!finding.cured_by.empty()) {
    finding.rerun = std::ssize(group.trials);
    finding.cured = std::ranges::count_if(
        group.trials, [&](std::size_t trial) { return examination.attributions[trial].passes_with_cure; });
  }
}

// Without a mechanism, the example's law gives the title. So it is one that holds a fair share of the trials.
void choose_example(Group& group, const Examination& examination, std::span<const Result> results) {
  Finding& finding = group.finding;
  const std::int64_t most = finding.results.at(results_in(finding).front());
  finding.plainness = -1;
  for (const std::size_t trial : group.trials) {
    const FailingTrial& failing = examination.trials[trial];
    const std::string& name = results[failing.result].name;
    const bool is_typical = finding.mechanism.empty() ? 2 * finding.results.at(name) > most
                                                      : !examination.attributions[trial].adopted_by;
    const double plainness = plainness_of(examination, trial);
    if (!is_typical || std::tie(finding.plainness, name) >= std::tie(plainness, finding.example_of)) continue;
    finding.plainness = plainness;
    finding.example_of = name;
    finding.example_is_case = failing.saved != nullptr;
    finding.example.trial = failing.record.index;
    if (finding.mechanism.empty()) finding.title = symptom_of(failing);
  }
}

std::vector<Finding> count_findings(const Examination& examination, std::span<const Result> results,
                                    const EngineUnderTest& target) {
  const std::vector<std::set<std::int64_t>> worse = worse_than_before(results);
  TraitCounter traits(target.info);
  std::vector<Finding> counted;
  for (Group& group : group_by_cause(examination)) {
    Finding& finding = group.finding;
    finding.engine = target.spec;
    for (const std::size_t trial : group.trials) {
      const FailingTrial& failing = examination.trials[trial];
      ++finding.results[results[failing.result].name];
      finding.worse += worse[failing.result].contains(failing.record.index) ? 1 : 0;
      add_sizes(finding.sizes, failing.judgement().measure);
      traits.count(failing, finding.traits);
    }
    count_cured(group, examination);
    choose_example(group, examination, results);
    counted.push_back(std::move(finding));
  }
  return counted;
}

std::size_t trial_of_example(const Finding& finding, const Examination& examination,
                             std::span<const Result> results) {
  return std::ranges::find_if(examination.trials,
                              [&](const FailingTrial& failing) {
                                return results[failing.result].name == finding.example_of &&
                                       (failing.saved != nullptr) == finding.example_is_case &&
                                       failing.record.index == finding.example.trial;
                              }) -
         examination.trials.begin();
}

Examination examine_results(const FailingTrials& failing, std::span<Result> results,
                            const EngineUnderTest& target, const Settings& settings) {
  std::vector<FailingTrial> trials = failing.in_order();
  if (trials.empty()) return {};
  std::int64_t sent = 0;
  for (const Result& result : results) sent += result.tally.sent;
  Examination examination = examine(std::move(trials), sent, target, settings);
  for_each_task(target.make, settings, std::ssize(results), [&](EngineInstance& instance, std::int64_t task) {
    name_causes_of(results[task], task, examination, instance);
  });
  return examination;
}

}  // namespace
}  // namespace findings

std::vector<Finding> find_causes(const FailingTrials& failing, std::span<Result> results,
                                 const EngineUnderTest& target, const Settings& settings) {
  const findings::Examination examination = findings::examine_results(failing, results, target, settings);
  std::vector<Finding> found = findings::count_findings(examination, results, target);
  if (settings.shard.count == 1) rank_findings(found);
  for_each_task(target.make, settings, std::ssize(found), [&](EngineInstance& instance, std::int64_t task) {
    Finding& finding = found[task];
    findings::give_example(finding, examination, findings::trial_of_example(finding, examination, results),
                           instance, settings);
  });
  // A rerun that the stop cut short would read as one without a cure.
  if (settings.stopped()) return {};
  return found;
}

void name_causes(const FailingTrials& failing, std::span<Result> results, const EngineUnderTest& target,
                 const Settings& settings) {
  findings::examine_results(failing, results, target, settings);
}

}  // namespace slipcheck
