#include "properties/run/gate.hpp"

#include <algorithm>
#include <mutex>

#include "properties/result/folder.hpp"
#include "properties/result/tally.hpp"
#include "properties/result/verdict.hpp"
#include "properties/run/cases.hpp"
#include "properties/run/playback.hpp"
#include "properties/run/shrink.hpp"

namespace slipcheck {
namespace {

std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

Recipe recipe_of(const Law& law, std::int64_t index, const Settings& settings) {
  return {.tape = random_tape(settings.seed, law.name, index)};
}

class Gate {
 public:
  Gate(const GatePlan& plan, const Target& target, const Settings& settings)
      : plan_(plan),
        target_(target),
        settings_(settings),
        results_(planned_results(plan, target.spec, settings.shard)),
        law_count_(std::ssize(plan.laws)),
        batches_(
            divide_up(divide_up(settings.trials - settings.shard.index, settings.shard.count), batch_size)),
        tasks_(law_count_ * batches_ + std::ssize(results_) - law_count_),
        batches_done_(plan.laws.size()) {}

  std::vector<Result> run() {
    for (Result& result : results_) result.complete = result.kind == Kind::law && batches_ == 0;
    for_each_task(target_, settings_, tasks_, [this](Subject& subject, std::int64_t task) {
      if (task < law_count_ * batches_) {
        run_batch(task / batches_, task % batches_, subject);
      } else {
        run_case(task - law_count_ * batches_, subject);
      }
    });
    for (Result& result : results_) {
      if (plan_.consult_baseline) plan_.consult_baseline(result);
      conclude(result);
    }
    shrink_failures();
    for (Result& result : results_) name_scenes(result, target_.info, settings_.seed);
    return std::move(results_);
  }

 private:
  void run_batch(std::int64_t law_index, std::int64_t batch, Subject& subject) {
    const Law& law = *plan_.laws[law_index];
    const Shard& shard = settings_.shard;
    std::vector<Attempt> attempts =
        run_gate_batch(law, shard.index + batch * batch_size * shard.count, shard.count, subject, settings_);
    const bool is_whole = !settings_.stopped();
    // A scene that the stop cut short says nothing of the engine.
    if (!is_whole)
      std::erase_if(attempts, [](const Attempt& attempt) { return !attempt.judgement.judged(); });
    Tally tally = tally_of(law, attempts, settings_.judging);
    const std::scoped_lock lock(mutex_);
    Result& result = results_[law_index];
    merge(result.tally, std::move(tally));
    result.complete = is_whole && ++batches_done_[law_index] == batches_;
    show_progress(law.name);
  }

  void run_case(std::int64_t own_index, Subject& subject) {
    const Case& checked = plan_.cases[settings_.shard.index + own_index * settings_.shard.count];
    Result result = check_case(checked, target_.spec, subject, settings_);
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
    for_each_task(target_, settings_, tasks_, [&](Subject& subject, std::int64_t task) {
      const Law& law = *failures[task].first;
      Failure& failure = *failures[task].second;
      shrink(law, recipe_of(law, failure.simplest.trial, settings_), subject, settings_, failure.simplest);
      failure.playback = play_back(law, trial_of(failure.simplest.subject), subject, settings_);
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
  const Target& target_;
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

std::vector<Result> run_gate(const GatePlan& plan, const Target& target, const Settings& settings) {
  return Gate(plan, target, settings).run();
}

std::vector<Attempt> run_gate_batch(const Law& law, std::int64_t first, std::int64_t stride, Subject& subject,
                                    const Settings& settings) {
  std::vector<Attempt> attempts;
  for (std::int64_t index = first; index < settings.trials && std::ssize(attempts) < batch_size;
       index += stride) {
    attempts.push_back({.index = index, .recipe = recipe_of(law, index, settings)});
  }
  run_attempts(law, attempts, subject, settings.judging);
  return attempts;
}

}  // namespace slipcheck
