#include "properties/gate/gate.hpp"

#include <algorithm>
#include <mutex>

#include "properties/gate/cases.hpp"
#include "properties/result/folder.hpp"
#include "properties/result/tally.hpp"
#include "properties/result/verdict.hpp"
#include "properties/shrink/counterexample.hpp"
#include "properties/trial/count.hpp"
#include "properties/trial/jobs.hpp"

namespace slipcheck {
namespace {

std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

class Gate {
 public:
  Gate(const GatePlan& plan, const EngineUnderTest& target, const Settings& settings)
      : plan_(plan),
        target_(target),
        settings_(settings),
        results_(planned_results(plan, target.spec, settings.shard)),
        law_count_(std::ssize(plan.laws)),
        batches_(
            divide_up(divide_up(settings.trials - settings.shard.index, settings.shard.count), batch_size)),
        tasks_(law_count_ * batches_ + std::ssize(results_) - law_count_),
        batches_done_(plan.laws.size()) {}

  std::vector<Result> run(BaselinePolicy* baseline) {
    for (Result& result : results_) result.complete = result.kind == Kind::law && batches_ == 0;
    for_each_task(target_.make, settings_, tasks_, [this](EngineInstance& instance, std::int64_t task) {
      if (task < law_count_ * batches_) {
        run_batch(task / batches_, task % batches_, instance);
      } else {
        run_case(task - law_count_ * batches_, instance);
      }
    });
    for (Result& result : results_) {
      conclude(result);
      if (baseline != nullptr) baseline->apply(result);
    }
    shrink_failures();
    for (Result& result : results_) name_scenes(result, target_.info, settings_.seed);
    return std::move(results_);
  }

 private:
  void run_batch(std::int64_t law_index, std::int64_t batch, EngineInstance& instance) {
    const Law& law = *plan_.laws[law_index];
    const Shard& shard = settings_.shard;
    const std::int64_t first = shard.index + batch * batch_size * shard.count;
    std::vector<TrialRecord> records = run_trials(
        law, settings_.seed, batch_from(first, settings_.trials, shard.count), instance, settings_.judging);
    const bool is_whole = !settings_.stopped();
    // A scene that the stop cut short says nothing of the engine.
    if (!is_whole)
      std::erase_if(records, [](const TrialRecord& record) { return !record.judgement.judged(); });
    Tally tally = tally_of(law, records, settings_.judging);
    const std::scoped_lock lock(mutex_);
    Result& result = results_[law_index];
    merge(result.tally, std::move(tally));
    result.complete = is_whole && ++batches_done_[law_index] == batches_;
    show_progress(law.name);
  }

  void run_case(std::int64_t own_index, EngineInstance& instance) {
    const Case& checked = plan_.cases[settings_.shard.index + own_index * settings_.shard.count];
    Result result = check_case(checked, target_.spec, instance, settings_);
    if (settings_.stopped() && result.tally.judged == 0) return;
    const std::scoped_lock lock(mutex_);
    results_[law_count_ + own_index] = std::move(result);
    show_progress(checked.name);
  }

  void shrink_failures() {
    std::vector<std::pair<const Law*, Failure*>> failures;
    for (std::int64_t i = 0; i < law_count_; ++i) {
      if (results_[i].verdict == Verdict::known && !plan_.shrink_known) continue;
      for (Failure& failure : results_[i].tally.failures) failures.emplace_back(plan_.laws[i], &failure);
    }
    tasks_ = std::ssize(failures);
    tasks_done_ = 0;
    for_each_task(target_.make, settings_, tasks_, [&](EngineInstance& instance, std::int64_t task) {
      const Law& law = *failures[task].first;
      Failure& failure = *failures[task].second;
      make_counterexample(law, recipe_of(law, settings_.seed, failure.simplest.trial), instance, settings_,
                          failure);
      const std::scoped_lock lock(mutex_);
      show_progress("shrinking " + law.name);
    });
  }

  void show_progress(const std::string& activity) {
    ++tasks_done_;
    if (!settings_.progress) return;
    settings_.progress(
        progress_of(results_, activity, static_cast<double>(tasks_done_) / static_cast<double>(tasks_)));
  }

  const GatePlan& plan_;
  const EngineUnderTest& target_;
  const Settings& settings_;
  std::vector<Result> results_;
  std::int64_t law_count_;
  std::int64_t batches_;  // of each law, in this shard
  std::int64_t tasks_;
  std::int64_t tasks_done_ = 0;
  std::vector<std::int64_t> batches_done_;
  std::mutex mutex_;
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

std::vector<Result> run_gate(const GatePlan& plan, const EngineUnderTest& target, const Settings& settings,
                             BaselinePolicy* baseline) {
  return Gate(plan, target, settings).run(baseline);
}

}  // namespace slipcheck
