#include "properties/trial/count.hpp"

#include <algorithm>

#include "properties/result/tally.hpp"
#include "properties/trial/saved_trial.hpp"

namespace slipcheck {
namespace {

bool has_pair_of_bodies(const Scene& scene) {
  const auto is_dynamic = [](const Body& body) { return body.motion == Motion::dynamic; };
  return scene.bodies.size() > 1 && std::any_of(scene.bodies.begin(), scene.bodies.end(), is_dynamic);
}

void count_judged(Tally& tally, const Law& law, const TrialRecord& record, const Judging& judging) {
  const Judgement& judgement = record.judgement;
  const Measure& measure = judgement.measure;
  ++tally.judged;
  if (has_pair_of_bodies(record.trial->scene)) ++tally.with_pairs;
  tally.ratios.add(judgement.ratio);
  tally.samples.push_back({record.index, measure.driver, judgement.ratio});
  for (const std::string& regime : measure.regimes) ++tally.regimes[regime];
  if (!judgement.failed()) return;
  ++tally.failed;
  const Example example = example_of(law, record, judging);
  add_failure(tally, {.group = group_of(measure),
                      .trials = 1,
                      .marginal = judgement.ratio < clear_ratio,
                      .simplest = example,
                      .worst = example});
}

Crash crash_of(const Law& law, const TrialRecord& record, const Judging& judging) {
  const Judgement& judgement = record.judgement;
  const std::string log = judgement.log.empty() ? "" : "\nThe end of its standard error:\n" + judgement.log;
  return {.trial = record.index,
          .saved = case_of(law, *record.trial, judging, judgement.reason + log),
          .reason = judgement.reason,
          .log = judgement.log};
}

}  // namespace

Result result_for(const Law& law, const std::string& engine) {
  return {.name = law.name,
          .engine = engine,
          .statement = law.statement,
          .conditions = law.conditions,
          .allowance = law.allowance,
          .driver = law.driver,
          .required_regimes = law.regimes};
}

Tally tally_of(const Law& law, std::span<const TrialRecord> records, const Judging& judging) {
  Tally tally;
  for (const TrialRecord& record : records) {
    if (record.sent) ++tally.sent;
    const std::string& reason = record.judgement.reason;
    switch (record.judgement.status) {
      case TrialStatus::judged:
        count_judged(tally, law, record, judging);
        break;
      case TrialStatus::unsupported:
        count_unjudged(tally.unsupported, reason);
        break;
      case TrialStatus::out_of_range:
        count_unjudged(tally.out_of_range, reason);
        break;
      case TrialStatus::undecided:
        count_unjudged(tally.undecided, reason);
        break;
      case TrialStatus::error:
        count_unjudged(tally.errors, reason);
        tally.crashes.push_back(crash_of(law, record, judging));
        break;
      case TrialStatus::not_run:
        count_unjudged(tally.errors, reason);
        break;
    }
  }
  return tally;
}

Example example_of(const Law& law, const TrialRecord& record, const Judging& judging) {
  Example example{.trial = record.index,
                  .saved = case_of(law, *record.trial, judging, law.statement),
                  .measure = record.judgement.measure,
                  .ratio = record.judgement.ratio};
  example.measure.series = {};
  return example;
}

}  // namespace slipcheck
