#include "properties/findings/examination.hpp"

#include <algorithm>

#include "properties/trial/jobs.hpp"

namespace slipcheck::findings {
namespace {

void reproduce_all(Examination& examination, const EngineUnderTest& target, const Settings& settings) {
  if (examination.mechanisms.empty()) return;
  constexpr std::int64_t chunk = 32;
  const std::int64_t count = std::ssize(examination.trials);
  for_each_task(target.make, settings, (count + chunk - 1) / chunk,
                [&](EngineInstance& /*instance*/, std::int64_t task) {
                  Reproducer reproducer(examination.mechanisms, target.info);
                  for (std::int64_t i = task * chunk; i < std::min(count, (task + 1) * chunk); ++i)
                    examination.attributions[i].reproduction = reproducer.reproduce(examination.trials[i]);
                });
}

void cure_mechanisms(Examination& examination, const EngineUnderTest& target, const Settings& settings) {
  examination.cures.resize(examination.mechanisms.size());
  if (target.info.options.empty()) return;
  for_each_task(target.make, settings, std::ssize(examination.mechanisms),
                [&](EngineInstance& instance, std::size_t task) {
                  std::vector<const FailingTrial*> own;
                  for (std::size_t i = 0; i < examination.trials.size(); ++i) {
                    if (examination.attributions[i].reproduction.mechanism == task)
                      own.push_back(&examination.trials[i]);
                  }
                  if (!own.empty())
                    examination.cures[task] = cure_of(*examination.mechanisms[task].mechanism, own, instance);
                });
}

// An imitation is never exact, so it misses some of a mechanism's trials. Those join it that pass with its
// cure, in a law where it reproduced at least as many. An option may also mend other faults, as it may in
// other laws.
void adopt_cured_trials(Examination& examination) {
  std::map<std::pair<std::size_t, std::size_t>, int> reproduced;  // by result and mechanism
  std::map<std::pair<std::size_t, Cure>, std::vector<Attribution*>> cured;
  for (std::size_t i = 0; i < examination.trials.size(); ++i) {
    Attribution& attribution = examination.attributions[i];
    const std::size_t result = examination.trials[i].result;
    if (const auto mechanism = attribution.reproduction.mechanism) ++reproduced[{result, *mechanism}];
    if (attribution.passes_with_cure) cured[{result, attribution.cure}].push_back(&attribution);
  }
  for (const auto& [key, attributions] : cured) {
    const auto& [result, cure] = key;
    std::int64_t most = std::ssize(attributions) - 1;
    for (std::size_t mechanism = 0; mechanism < examination.cures.size(); ++mechanism) {
      const int count = reproduced[{result, mechanism}];
      if (examination.cures[mechanism].cure != cure || count <= most) continue;
      most = count;
      for (Attribution* attribution : attributions) attribution->adopted_by = mechanism;
    }
  }
}

// With the probes, the reproductions and the examples, this share of the run's own trials keeps the whole
// under twice its time. A short run gets enough to try every option, and every pair, on a few trials.
std::int64_t cure_budget(std::int64_t sent) {
  constexpr std::int64_t least = 100;
  return std::max(sent / 2, least);
}

}  // namespace

Examination examine(std::vector<FailingTrial> trials, std::int64_t sent, const EngineUnderTest& target,
                    const Settings& settings) {
  Examination examination{.trials = std::move(trials)};
  examination.attributions.resize(examination.trials.size());
  const auto show = [&](const char* activity, double done) {
    if (settings.progress) settings.progress({activity, done, sent, std::ssize(examination.trials)});
  };
  show("probing for mechanisms", 0);
  for_each_task(target.make, settings, 1, [&](EngineInstance& instance, std::int64_t /*task*/) {
    examination.mechanisms = probe_mechanisms(instance);
  });
  show("reproducing failures", 0.1);
  reproduce_all(examination, target, settings);
  show("trying options as cures", 0.4);
  search_cures(examination.trials, examination.attributions, cure_budget(sent), target, settings);
  cure_mechanisms(examination, target, settings);
  adopt_cured_trials(examination);
  show("shrinking the findings' examples", 0.9);
  return examination;
}

Finding finding_for(const Examination& examination, const Attribution& attribution) {
  const std::optional<std::size_t> index = attribution.mechanism();
  if (!index) return {.cured_by = words_of(attribution.cure)};
  const KnownMechanism& known = examination.mechanisms[*index];
  return {.mechanism = known.mechanism->name,
          .cured_by = words_of(examination.cures[*index].cure),
          .title = known.detected.title,
          .probed = known.detected.measured};
}

Attribution attribute_further(const Examination& examination, const FailingTrial& failing,
                              EngineInstance& instance) {
  Attribution found{.reproduction = Reproducer(examination.mechanisms, instance.info).reproduce(failing)};
  if (found.reproduction.mechanism) return found;
  // Those that cured trials of the same law, the commonest first.
  std::map<Cure, int> counts;
  for (std::size_t i = 0; i < examination.trials.size(); ++i) {
    const Cure& cure = examination.attributions[i].cure;
    if (examination.trials[i].result == failing.result && !cure.empty()) ++counts[cure];
  }
  std::multimap<int, Cure, std::greater<>> by_count;
  for (const auto& [cure, count] : counts) by_count.emplace(count, cure);
  for (const auto& [count, cure] : by_count) {
    const Judgement after = rerun_with(cure, failing, instance);
    if (!has_passed(after) || !has_halved(failing.judgement(), after)) continue;
    found.cure = cure;
    found.passes_with_cure = true;
    break;
  }
  return found;
}

}  // namespace slipcheck::findings
