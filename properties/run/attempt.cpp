#include "properties/run/attempt.hpp"

#include <algorithm>

#include "properties/result/tally.hpp"

namespace slipcheck {
namespace {

using Status = Outcome::Status;

// A failure by less than this is a poor example, since a small change to the engine may hide it.
constexpr double clear_ratio = 4;

Case case_of(const Law& law, const Trial& trial, const Judging& judging, std::string about) {
  Case saved{
      .about = std::move(about), .scene = trial.scene, .law = LawReference{law.name, trial.parameters}};
  if (judging.iteration_tolerance != Judging{}.iteration_tolerance) {
    saved.law->parameters[tolerance_key] = judging.iteration_tolerance;
  }
  return saved;
}

void count_judged(Tally& tally, const Law& law, const Attempt& attempt, const Judging& judging) {
  const Judgement& judgement = attempt.judgement;
  const Measure& measure = judgement.measure;
  ++tally.judged;
  tally.ratios.add(judgement.ratio);
  tally.samples.push_back({attempt.index, measure.driver, judgement.ratio});
  for (const std::string& regime : measure.regimes) ++tally.regimes[regime];
  if (!judgement.failed()) return;
  ++tally.failed;
  const Example example = example_of(law, attempt.index, *attempt.trial, judgement, judging);
  add_failure(tally, {.group = group_of(measure),
                      .trials = 1,
                      .marginal = judgement.ratio < clear_ratio,
                      .simplest = example,
                      .worst = example});
}

void count_error(Tally& tally, const Law& law, const Attempt& attempt, const Judging& judging) {
  const Judgement& judgement = attempt.judgement;
  count_unjudged(tally.errors, judgement.reason);
  if (was_not_run(judgement)) return;
  const std::string log = judgement.log.empty() ? "" : "\nThe end of its standard error:\n" + judgement.log;
  tally.crashes.push_back({.trial = attempt.index,
                           .subject = case_of(law, *attempt.trial, judging, judgement.reason + log),
                           .reason = judgement.reason,
                           .log = judgement.log});
}

// Names what the law's simplest trial uses on an engine that has everything, and this one lacks.
std::string what_is_missing(const Law& law, const EngineInfo& engine) {
  EngineInfo complete{
      .features = {"restitution", "loads", "kinematic", "spinning_friction", "pair_overrides"}};
  for (const Shape a : {Shape::box, Shape::capsule, Shape::sphere}) {
    for (const Shape b : {Shape::box, Shape::capsule, Shape::plane, Shape::sphere})
      complete.pairs.push_back(pair_name(a, b));
  }
  Draw simplest({});
  const std::optional<Trial> trial = law.generate(simplest, complete);
  const std::optional<std::string> missing = trial ? why_unsupported(engine, trial->scene) : std::nullopt;
  return missing.value_or("needs a shape pair or a feature that the engine lacks");
}

}  // namespace

std::string group_of(const Measure& measure) {
  return without_numbers(measure.cause.empty() ? measure.quantity : measure.cause);
}

void generate(const Law& law, const EngineInfo& engine, Attempt& attempt) {
  Draw draw(attempt.recipe.tape);
  attempt.trial = (attempt.recipe.explore && law.explore ? law.explore : law.generate)(draw, engine);
  attempt.used = std::min(draw.used(), attempt.recipe.tape.size());
}

void run_attempts(const Law& law, std::span<Attempt> attempts, Subject& subject, const Judging& judging) {
  std::vector<Trial> trials;
  for (Attempt& attempt : attempts) {
    generate(law, subject.info, attempt);
    if (attempt.trial) trials.push_back(*attempt.trial);
  }
  std::vector<Judgement> judgements = judge(law, trials, subject, judging);
  auto next = judgements.begin();
  for (Attempt& attempt : attempts) {
    attempt.judgement = attempt.trial ? std::move(*next++)
                                      : Judgement{.status = Status::unsupported,
                                                  .reason = what_is_missing(law, subject.info)};
  }
}

Tally tally_of(const Law& law, std::span<const Attempt> attempts, const Judging& judging) {
  Tally tally;
  for (const Attempt& attempt : attempts) {
    switch (attempt.judgement.status) {
      case Status::ok:
        count_judged(tally, law, attempt, judging);
        break;
      case Status::unsupported:
        count_unjudged(tally.unsupported, attempt.judgement.reason);
        break;
      case Status::undecided:
        count_unjudged(tally.undecided, attempt.judgement.reason);
        break;
      case Status::error:
        count_error(tally, law, attempt, judging);
        break;
    }
  }
  return tally;
}

Example example_of(const Law& law, std::int64_t index, const Trial& trial, const Judgement& judgement,
                   const Judging& judging) {
  Example example{.trial = index,
                  .subject = case_of(law, trial, judging, law.statement),
                  .measure = judgement.measure,
                  .ratio = judgement.ratio};
  example.measure.series = {};
  return example;
}

Trial trial_of(const Case& saved) {
  Trial trial{saved.scene, saved.law->parameters};
  trial.parameters.erase(tolerance_key);
  return trial;
}

Result result_for(const Law& law, const std::string& engine) {
  return {.name = law.name,
          .engine = engine,
          .statement = law.statement,
          .conditions = law.conditions,
          .allowance = law.allowance,
          .driver = law.driver,
          .required_regimes = law.regimes};
}

}  // namespace slipcheck
