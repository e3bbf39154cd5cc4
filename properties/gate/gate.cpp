#include "properties/gate/gate.hpp"

#include <algorithm>
#include <mutex>

#include "properties/gate/cases.hpp"
#include "properties/gate/profiles.hpp"
#include "properties/gate/recheck.hpp"
#include "properties/gate/regression.hpp"
#include "properties/result/folder.hpp"
#include "properties/result/marks.hpp"
#include "properties/result/pairing.hpp"
#include "properties/result/tally.hpp"
#include "properties/result/verdict.hpp"
#include "properties/shrink/counterexample.hpp"
#include "properties/trial/count.hpp"
#include "properties/trial/jobs.hpp"
#include "scene/shapes/shapes.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck {
namespace {

std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

class Gate {
 public:
  Gate(const GatePlan& plan, const EngineUnderTest& target, const Settings& settings,
       std::span<Result> results)
      : plan_(plan),
        target_(target),
        settings_(settings),
        results_(results),
        law_count_(std::ssize(plan.laws)),
        batches_(
            divide_up(divide_up(settings.trials - settings.shard.index, settings.shard.count), batch_size)),
        batches_done_(plan.laws.size()) {}

  FailingTrials run() {
    run_trials_and_cases();
    recheck_changes();
    for (Result& result : results_) conclude(result);
    shrink_failures();
    for (Result& result : results_) name_scenes(result, target_.info, settings_.seed, Origin::gate);
    return std::move(failing_);
  }

 private:
  // `work` does one task of a stage, and says what it was for the progress line.
  void run_stage(std::int64_t tasks, const std::function<std::string(EngineInstance&, std::int64_t)>& work) {
    std::int64_t done = 0;
    if (settings_.progress && tasks > 0)
      settings_.progress({"checking " + target_.spec, 0, trials_, failed_groups_});
    for_each_task(target_.make, settings_, tasks, [&](EngineInstance& instance, std::int64_t task) {
      const std::string activity = work(instance, task);
      const std::scoped_lock lock(mutex_);
      ++done;
      if (!settings_.progress) return;
      settings_.progress(
          {activity, static_cast<double>(done) / static_cast<double>(tasks), trials_, failed_groups_});
    });
  }

  const Case& case_of(std::int64_t result) const {
    return plan_.cases[settings_.shard.index + (result - law_count_) * settings_.shard.count];
  }

  void run_trials_and_cases() {
    for (Result& result : results_)
      result.complete = !result.gated || (result.kind == Kind::law && batches_ == 0);
    const std::int64_t batches = law_count_ * batches_;
    run_stage(batches + std::ssize(results_) - law_count_, [&](EngineInstance& instance, std::int64_t task) {
      const std::int64_t index = task < batches ? task / batches_ : law_count_ + task - batches;
      Result& result = results_[index];
      if (result.gated && index < law_count_) run_batch(index, task % batches_, instance);
      if (result.gated && index >= law_count_) run_case(index, instance);
      return result.name;
    });
  }

  void run_batch(std::int64_t index, std::int64_t batch, EngineInstance& instance) {
    const Law& law = *plan_.laws[index];
    const Shard& shard = settings_.shard;
    const std::int64_t first = shard.index + batch * batch_size * shard.count;
    std::vector<TrialRecord> records =
        run_trials(law, settings_.seed, batch_from(first, settings_.trials_of(law), shard.count), instance,
                   settings_.judging);
    const bool is_whole = !settings_.stopped();
    // A scene that the stop cut short says nothing of the engine.
    if (!is_whole)
      std::erase_if(records, [](const TrialRecord& record) { return !record.judgement.judged(); });
    Tally tally = tally_of(law, records, settings_.judging);
    const std::scoped_lock lock(mutex_);
    Result& result = results_[index];
    for (const TrialRecord& record : records) {
      const Judgement& judgement = record.judgement;
      set_mark(result.tally.marks, record.index,
               judgement.judged() ? mark_of(judgement.ratio) : unjudged_mark);
    }
    count(result, std::move(tally));
    failing_.add(index, law, records, settings_.judging);
    result.complete = is_whole && ++batches_done_[index] == batches_;
  }

  void run_case(std::int64_t index, EngineInstance& instance) {
    Result checked = result_for(case_of(index), target_.spec);
    checked.precedent = results_[index].precedent;
    std::vector<FailingTrial> failing = check_case(case_of(index), checked, instance, settings_);
    // A case with expectations and a law is two trials, and does not pass on the one that came before a stop.
    const bool is_whole = checked.tally.judged == trials_in(checked.tally);
    if (settings_.stopped() && !is_whole && checked.tally.failures.empty()) return;
    const std::scoped_lock lock(mutex_);
    Result& result = results_[index];
    result.expectations = std::move(checked.expectations);
    count(result, std::move(checked.tally));
    result.complete = true;
    for (FailingTrial& trial : failing) {
      trial.result = index;
      failing_.add(std::move(trial));
    }
  }

  // Under the lock.
  void count(Result& result, Tally&& part) {
    trials_ += trials_in(part);
    failed_groups_ -= std::ssize(result.tally.failures);
    merge(result.tally, std::move(part));
    failed_groups_ += std::ssize(result.tally.failures);
  }

  std::vector<std::int64_t> results_where(const std::function<bool(const Result&)>& holds) const {
    std::vector<std::int64_t> indices;
    for (std::int64_t index = 0; index < std::ssize(results_); ++index) {
      if (holds(results_[index])) indices.push_back(index);
    }
    return indices;
  }

  void recheck_changes() {
    const std::vector<std::int64_t> changed = results_where(needs_recheck);
    run_stage(std::ssize(changed), [&](EngineInstance& instance, std::int64_t task) {
      const std::int64_t index = changed[task];
      if (index < law_count_) {
        recheck_law(*plan_.laws[index], results_[index], instance, settings_);
      } else {
        recheck_case(case_of(index), results_[index], instance, settings_);
      }
      return "rechecking " + results_[index].name;
    });
  }

  // Where a law has old failures too, its groups do not tell which are the new ones.
  bool wants_regression(const Result& result) const {
    const std::optional<Pairing> pairing = pair_trials(result);
    // A shard cannot know whether its worse trials and the other shards' will add up to a regression.
    return result.kind == Kind::law && pairing && pairing->steadily_worse > 0 &&
           (result.verdict == Verdict::fail || settings_.shard.count > 1) &&
           (result.baseline || plan_.shrink == Shrink::regressions);
  }

  bool wants_groups_shrunk(const Result& result) const {
    if (plan_.shrink == Shrink::all) return true;
    if (wants_regression(result)) return false;
    return result.verdict != Verdict::known || (plan_.shrink == Shrink::news && !result.baseline);
  }

  void shrink_failures() {
    if (plan_.shrink == Shrink::nothing) return;
    std::vector<std::pair<const Law*, Failure*>> groups;
    for (std::int64_t index = 0; index < std::ssize(results_); ++index) {
      Result& result = results_[index];
      const bool is_wanted = wants_groups_shrunk(result);
      if (!is_wanted && plan_.shrink == Shrink::regressions) result.tally.failures.clear();
      if (!is_wanted || index >= law_count_) continue;
      for (Failure& failure : result.tally.failures) groups.emplace_back(plan_.laws[index], &failure);
    }
    run_stage(std::ssize(groups), [&](EngineInstance& instance, std::int64_t task) {
      const auto [law, failure] = groups[task];
      make_counterexample(*law, recipe_of(*law, settings_.seed, failure->simplest.trial), instance, settings_,
                          *failure);
      return "shrinking " + law->name;
    });
    const std::vector<std::int64_t> regressed =
        results_where([&](const Result& result) { return wants_regression(result); });
    run_stage(std::ssize(regressed), [&](EngineInstance& instance, std::int64_t task) {
      const Law& law = *plan_.laws[regressed[task]];
      show_regression(law, results_[regressed[task]], instance, settings_);
      return "shrinking " + law.name;
    });
  }

  const GatePlan& plan_;
  const EngineUnderTest& target_;
  const Settings& settings_;
  std::span<Result> results_;
  std::int64_t law_count_;
  std::int64_t batches_;  // of each law, in this shard; the later ones of a costly law are empty

  std::mutex mutex_;  // guards the rest, and the tallies while trials run
  std::vector<std::int64_t> batches_done_;
  FailingTrials failing_;
  std::int64_t trials_ = 0;
  std::int64_t failed_groups_ = 0;
};

}  // namespace

std::vector<Result> planned_results(const GatePlan& plan, const std::string& engine, const Shard& shard) {
  std::vector<Result> results;
  results.reserve(plan.laws.size() + plan.cases.size());
  for (const Law* law : plan.laws) results.push_back(result_for(*law, engine));
  for (std::size_t i = shard.index; i < plan.cases.size(); i += shard.count) {
    results.push_back(result_for(plan.cases[i], engine));
  }
  return results;
}

void note_left_out(const GatePlan& plan, const EngineInfo& engine, const Settings& settings,
                   std::span<Result> results) {
  for (std::size_t law = 0; law < plan.laws.size(); ++law) {
    results[law].shapes_lacked.clear();
    for (const Shape shape : plan.laws[law]->shapes) {
      if (std::ranges::none_of(all_shapes(), [&](Shape other) { return engine.has_pair(shape, other); }))
        results[law].shapes_lacked.emplace_back(name_of(shape));
    }
  }
  if (!settings.judging.profile) return;
  // In double precision, so that a regime which only rounding blurs is not laid to the ranges.
  const EngineFactory sound = [] { return make_float_engine({}, {.precision = Precision::float64}); };
  for_each_task(sound, settings, std::ssize(plan.laws), [&](EngineInstance& control, std::int64_t law) {
    results[law].regimes_out_of_range =
        regimes_out_of_range(*plan.laws[law], engine, control, settings.judging);
  });
}

FailingTrials run_gate(const GatePlan& plan, const EngineUnderTest& target, const Settings& settings,
                       std::span<Result> results) {
  return Gate(plan, target, settings, results).run();
}

std::vector<Result> run_gate(const GatePlan& plan, const EngineUnderTest& target, const Settings& settings) {
  std::vector<Result> results = planned_results(plan, target.spec, settings.shard);
  note_left_out(plan, target.info, settings, results);
  run_gate(plan, target, settings, results);
  return results;
}

}  // namespace slipcheck
