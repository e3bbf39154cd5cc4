#include "properties/fuzz/campaign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <mutex>

#include "io/case_file.hpp"
#include "properties/fuzz/chain.hpp"
#include "properties/fuzz/corpus.hpp"
#include "properties/fuzz/resume.hpp"
#include "properties/result/folder.hpp"
#include "properties/result/tally.hpp"
#include "properties/result/verdict.hpp"
#include "properties/shrink/counterexample.hpp"
#include "properties/trial/count.hpp"
#include "properties/trial/jobs.hpp"
#include "properties/trial/saved_trial.hpp"

namespace slipcheck {
namespace {

// A chain to run, of which a stopped campaign may have counted the first trials already.
struct Task {
  std::size_t law = 0;
  std::int64_t chain = 0;
  std::int64_t counted = 0;
};

void conclude_all(Record& record, std::uint64_t seed) {
  for (Result& result : record.results) {
    conclude(result);
    name_scenes(result, std::ranges::find(record.engines, result.engine, &EngineRecord::spec)->info, seed,
                Origin::campaign);
  }
}

// The campaign of one engine.
class Campaign {
 public:
  Campaign(const CampaignPlan& plan, const EngineUnderTest& target, const Settings& settings, Record& record,
           Corpus& corpus)
      : plan_(plan), target_(target), settings_(settings), record_(record), corpus_(corpus) {
    const auto first =
        std::ranges::find(record.results, target.spec, &Result::engine) - record.results.begin();
    results_ = std::span(record.results).subspan(first, plan.laws.size());
    cursors_ = std::span(record.runs[0].cursors).subspan(first, plan.laws.size());
    for (std::size_t law = 0; law < cursors_.size(); ++law) {
      cursors_[law].next_chain = std::max<std::int64_t>(cursors_[law].next_chain, settings.shard.index);
      for (const auto& [chain, counted] : cursors_[law].open_chains)
        reopened_.push_back({law, chain, counted});
    }
  }

  // Counts only the scenes that show something new, so that the counts stay those of the search. Returns
  // how many fail.
  int replay(const std::vector<Case>& saved) {
    EngineInstance instance(target_.make);
    int failing = 0;
    for (const Case& scene : saved) {
      const std::size_t law = std::ranges::find(plan_.laws, &find_law(scene.law->name)) - plan_.laws.begin();
      if (law == plan_.laws.size() || !results_[law].gated || settings_.stopped()) continue;
      const TrialRecord trial = run_trial(*plan_.laws[law], trial_of(scene), instance, settings_.judging);
      failing += trial.judgement.failed() ? 1 : 0;
      const Tally seen = tally_of(*plan_.laws[law], std::span(&trial, 1), settings_.judging);
      Tally& known = results_[law].tally;
      const bool is_new = seen.failures.empty() ? seen.errors.count > known.errors.count
                                                : find_group(known, seen.failures[0].group) == nullptr;
      if (is_new) count(law, std::span(&trial, 1), instance, [] {});
    }
    return failing;
  }

  // A failure gets its playback once it is shrunk, so one without was still being shrunk at the stop.
  void finish_shrinking() {
    if (!settings_.reference) return;
    EngineInstance instance(target_.make);
    for (std::size_t law = 0; law < results_.size(); ++law) {
      for (Failure failure : results_[law].tally.failures) {
        if (failure.playback.steps.empty()) simplify(law, {}, failure, instance);
      }
    }
  }

  void search(double seconds, bool climbs_from_corpus) {
    seconds_ = seconds;
    work_in_parallel(target_.make, settings_.jobs, [&](EngineInstance& instance) {
      const std::optional<Task> task = next_task();
      if (task) run_chain(*task, climbs_from_corpus, instance);
      return task.has_value();
    });
    record_.runs[0].seconds = seconds_before_ + elapsed();
  }

  FailingTrials take_failing_trials() { return std::move(failing_); }

 private:
  double elapsed() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  bool is_over() const {
    return settings_.stopped() || engine_is_lost_ || (seconds_ > 0 && elapsed() >= seconds_);
  }
  std::int64_t end() const {
    return settings_.trials > 0 ? settings_.trials : std::numeric_limits<std::int64_t>::max();
  }

  // The trials that a law has been handed so far, each counted at its cost.
  std::int64_t spent_on(std::size_t law) const {
    return plan_.laws[law]->cost * first_trial_of(cursors_[law].next_chain);
  }

  // Among the laws that are gated.
  std::optional<std::size_t> furthest_behind() const {
    std::optional<std::size_t> last;
    for (std::size_t law = 0; law < cursors_.size(); ++law) {
      if (results_[law].gated && (!last || spent_on(law) < spent_on(*last))) last = law;
    }
    return last;
  }

  std::optional<Task> next_task() {
    const std::scoped_lock lock(mutex_);
    if (is_over()) return std::nullopt;
    if (!reopened_.empty()) {
      const Task task = reopened_.back();
      reopened_.pop_back();
      return task;
    }
    const std::optional<std::size_t> law = furthest_behind();
    if (!law || spent_on(*law) >= end()) return std::nullopt;
    Cursor& cursor = cursors_[*law];
    const Task task{*law, cursor.next_chain};
    cursor.open_chains[task.chain] = 0;
    cursor.next_chain += settings_.shard.count;
    return task;
  }

  void run_chain(const Task& task, bool climbs_from_corpus, EngineInstance& instance) {
    const Law& law = *plan_.laws[task.law];
    Chain chain(law, settings_.seed, task.chain, settings_.trials > 0 ? settings_.trials_of(law) : end(),
                climbs_from_corpus ? corpus_.recipes(law) : std::span<const Recipe>());
    const std::int64_t first = first_trial_of(task.chain);
    while (!is_over()) {
      std::vector<TrialRecord> trials = chain.advance(instance, settings_.judging);
      if (trials.empty() || settings_.stopped()) return;
      if (trials.back().judgement.status == TrialStatus::not_run) engine_is_lost_ = true;
      const std::int64_t counted = std::max(task.counted, trials.back().index + 1 - first);
      std::erase_if(trials, [&](const TrialRecord& trial) { return trial.index < first + task.counted; });
      corpus_.add(law, trials);
      count(task.law, trials, instance, [&] {
        cursors_[task.law].open_chains[task.chain] = counted;
        if (chain.finished()) cursors_[task.law].open_chains.erase(task.chain);
      });
    }
  }

  // `move_cursor` runs under the same lock as the count, so that a checkpoint never holds one without the
  // other.
  void count(std::size_t law, std::span<const TrialRecord> trials, EngineInstance& instance,
             const std::function<void()>& move_cursor) {
    Tally tally = tally_of(*plan_.laws[law], trials, settings_.judging);
    std::vector<Failure> found = tally.failures;
    const bool has_crashed = !tally.crashes.empty();
    {
      const std::scoped_lock lock(mutex_);
      Tally& whole = results_[law].tally;
      merge(whole, std::move(tally));
      failing_.add(law, *plan_.laws[law], trials, settings_.judging);
      move_cursor();
      std::erase_if(found, [&](const Failure& failure) { return !leads_its_group(whole, failure); });
      if (!found.empty() || has_crashed) save(results_[law]);
      keep_up(results_[law].name);
    }
    for (Failure& failure : found) {
      const auto trial = std::ranges::find(trials, failure.simplest.trial, &TrialRecord::index);
      simplify(law, trial->recipe, failure, instance);
    }
  }

  static bool leads_its_group(Tally& whole, const Failure& failure) {
    return find_group(whole, failure.group)->simplest.trial == failure.simplest.trial;
  }

  void simplify(std::size_t law, const Recipe& recipe, Failure& failure, EngineInstance& instance) {
    make_counterexample(*plan_.laws[law], recipe, instance, settings_, failure);
    const std::scoped_lock lock(mutex_);
    if (!leads_its_group(results_[law].tally, failure)) return;
    Failure& group = *find_group(results_[law].tally, failure.group);
    group.simplest = std::move(failure.simplest);
    group.playback = std::move(failure.playback);
    save(results_[law]);
  }

  void save(Result& result) {
    name_scenes(result, target_.info, settings_.seed, Origin::campaign);
    save_scenes(result, plan_.folder);
  }

  // Shows progress, and writes a checkpoint when one is due. A kill costs a tenth of the work at most.
  void keep_up(const std::string& activity) {
    const double now = elapsed();
    if (settings_.progress) {
      const std::int64_t spent = spent_on(furthest_behind().value_or(0));
      const double by_trials = static_cast<double>(spent) / static_cast<double>(end());
      settings_.progress(
          progress_of(record_.results, activity, std::max(by_trials, seconds_ > 0 ? now / seconds_ : 0)));
    }
    if (!plan_.keeps_state || now < next_checkpoint_) return;
    conclude_all(record_, settings_.seed);
    Record checkpoint = record_;
    checkpoint.runs[0].interrupted = true;
    checkpoint.runs[0].seconds = seconds_before_ + now;
    save_results(checkpoint, plan_.folder);
    next_checkpoint_ = elapsed() + std::clamp(now / 10, 1.0, 30.0);
  }

  using Clock = std::chrono::steady_clock;

  const CampaignPlan& plan_;
  const EngineUnderTest& target_;
  const Settings& settings_;
  Record& record_;
  Corpus& corpus_;
  std::span<Result> results_;
  std::span<Cursor> cursors_;
  std::vector<Task> reopened_;
  FailingTrials failing_;
  Clock::time_point start_ = Clock::now();
  double seconds_before_ = record_.runs[0].seconds;
  double seconds_ = 0;
  double next_checkpoint_ = 0;
  std::atomic<bool> engine_is_lost_ = false;
  std::mutex mutex_;
};

// The smallest first, so that a group is first seen in its shrunk scene.
std::vector<Case> scenes_to_replay(const CampaignPlan& plan, const Corpus& corpus) {
  if (!plan.keeps_state) return {};
  std::vector<Case> saved = saved_trials_in(plan.folder / "failures");
  std::ranges::stable_sort(saved, {}, [](const Case& scene) { return format_case(scene).size(); });
  saved.insert(saved.end(), corpus.scenes().begin(), corpus.scenes().end());
  return saved;
}

}  // namespace

std::vector<FailingTrials> run_campaign(const CampaignPlan& plan, std::span<const EngineUnderTest> targets,
                                        const Settings& settings, Record& record) {
  const auto tell = [&](const std::string& line) {
    if (plan.tell && !line.empty()) plan.tell(line);
  };
  record.runs[0].cursors.resize(record.results.size());
  Corpus corpus(plan.keeps_state ? plan.folder / "corpus" : "");
  const std::vector<Case> saved = scenes_to_replay(plan, corpus);
  const Resumption resumption =
      plan.keeps_state ? resume_campaign(record, plan.folder, targets, settings.judging) : Resumption{};
  tell(resumption.message);
  // Without the corpus that it grew itself, a resumed count of trials ends as it would have unbroken.
  const bool climbs_from_corpus = !resumption.resumed || settings.trials == 0;
  std::vector<FailingTrials> failing;
  for (const EngineUnderTest& target : targets) {
    Campaign campaign(plan, target, settings, record, corpus);
    if (resumption.resumed) campaign.finish_shrinking();
    if (!saved.empty()) {
      tell(fmt::format("replayed the saved scenes on {}: {} fail", target.spec, campaign.replay(saved)));
    }
    campaign.search(plan.seconds / static_cast<double>(targets.size()), climbs_from_corpus);
    failing.push_back(campaign.take_failing_trials());
  }
  conclude_all(record, settings.seed);
  return failing;
}

}  // namespace slipcheck
