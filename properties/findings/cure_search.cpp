#include "properties/findings/cure_search.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>
#include <tuple>

#include "properties/trial/jobs.hpp"

namespace slipcheck::findings {
namespace {

constexpr std::size_t sample_size = 12;
// A cure is given up for a law once its misses there outnumber this, plus so many for each hit.
constexpr int misses_at_first = 2;
constexpr int misses_per_hit = 4;

enum class Relief { none, partial, whole };

class CureSearch {
 public:
  CureSearch(std::span<const FailingTrial> trials, std::span<Attribution> attributions, std::int64_t budget,
             const EngineUnderTest& target, const Settings& settings)
      : trials_(trials),
        attributions_(attributions),
        budget_(budget),
        target_(target),
        settings_(settings),
        singles_(single_options(target.info)),
        tried_(trials.size()) {
    for (std::size_t i = 0; i < trials.size(); ++i) {
      if (!attributions[i].reproduction.mechanism) by_result_[trials[i].result].push_back(i);
    }
  }

  void run() {
    if (singles_.empty()) return;
    const std::vector<std::size_t> order = spread_over_results();
    for (auto next = order.begin(); next != order.end() && spent_ < budget_ && !settings_.stopped();) {
      std::vector<std::size_t> sample;
      for (; next != order.end() && sample.size() < sample_size; ++next) {
        if (is_open(*next)) sample.push_back(*next);
      }
      examine(sample);
      while (const std::optional<Cure> cure = widest_cure(sample)) spread(*cure);
    }
  }

 private:
  bool is_open(std::size_t trial) const { return attributions_[trial].cure.empty(); }

  // In such an order that any stretch holds each law in proportion.
  std::vector<std::size_t> spread_over_results() const {
    std::multimap<double, std::size_t> by_place;
    for (const auto& [result, trials] : by_result_) {
      for (std::size_t i = 0; i < trials.size(); ++i)
        by_place.emplace((static_cast<double>(i) + 0.5) / static_cast<double>(trials.size()), trials[i]);
    }
    std::vector<std::size_t> order;
    for (const auto& [place, trial] : by_place) order.push_back(trial);
    return order;
  }

  // Only one thread at a time works on a trial.
  Relief relief(std::size_t trial, const Cure& cure, EngineInstance& instance) {
    if (const auto tried = tried_[trial].find(cure); tried != tried_[trial].end()) return tried->second;
    if (settings_.stopped() || is_harmful(cure)) return Relief::none;
    spent_ += trials_[trial].law->cost;
    const Judgement after = rerun_with(cure, trials_[trial], instance);
    if (after.erred()) note_harmful(cure);
    const bool halved = has_halved(trials_[trial].judgement(), after);
    const Judgement& known = attributions_[trial].reproduction.with_all;
    const bool leaves_known = mismatch(trials_[trial].judgement(), known) > alike &&
                              mismatch(after, known) < (halved ? alike : nearly_same);
    return tried_[trial][cure] = halved && has_passed(after) ? Relief::whole
                                 : leaves_known              ? Relief::partial
                                                             : Relief::none;
  }

  // An option with which the engine crashes or hangs is not sent again.
  void note_harmful(const Cure& cure) {
    const std::scoped_lock lock(mutex_);
    harmful_.insert(cure);
  }

  bool is_harmful(const Cure& cure) {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(harmful_, [&](const Cure& bad) { return std::ranges::includes(cure, bad); });
  }

  void examine(const std::vector<std::size_t>& sample) {
    // Pairs are many, so they get a quarter of the budget.
    const auto pairs = static_cast<std::int64_t>(singles_.size() * (singles_.size() - 1) / 2);
    const std::int64_t with_pairs = 4 * spent_on_pairs_ < budget_ ? 2 : 0;
    std::atomic<std::int64_t> paired = 0;
    for_each_task(
        target_.make, settings_, std::ssize(sample), [&](EngineInstance& instance, std::int64_t task) {
          const std::size_t trial = sample[task];
          const auto cures = [&](const Cure& cure) { return relief(trial, cure, instance) != Relief::none; };
          bool is_cured = false;
          for (const Cure& single : singles_) is_cured = cures(single) || is_cured;
          for (const auto& [cure, count] : covered_) is_cured = is_cured || cures(cure);
          if (is_cured) return;
          if (task < with_pairs) paired += pairs;
          // Sets that were tried on the way cure too, but with more options than they need.
          const std::optional<Cure> joint = find_joint_cure(target_.info, task < with_pairs, cures);
          std::erase_if(tried_[trial], [&](const auto& entry) {
            return entry.second != Relief::none && entry.first != joint;
          });
        });
    spent_on_pairs_ += paired;
  }

  // Among those that cure an open trial of the sample: the fewest options, and then the most trials.
  std::optional<Cure> widest_cure(const std::vector<std::size_t>& sample) const {
    std::map<Cure, std::int64_t> weights;
    for (const std::size_t trial : sample) {
      for (const auto& [cure, relief] : tried_[trial]) {
        if (is_open(trial) && relief != Relief::none) weights[cure] += relief == Relief::whole ? 2 : 1;
      }
    }
    const auto best = std::ranges::min_element(weights, {}, [&](const auto& entry) {
      const auto earlier = covered_.find(entry.first);
      return std::tuple(entry.first.size(),
                        -entry.second - (earlier == covered_.end() ? 0 : earlier->second));
    });
    return best == weights.end() ? std::nullopt : std::optional(best->first);
  }

  void spread(const Cure& cure) {
    const bool may_rerun = spent_ < budget_;
    std::atomic<std::int64_t> covered = 0;
    for_each_task(
        target_.make, settings_, std::ssize(by_result_), [&](EngineInstance& instance, std::int64_t task) {
          covered += spread_over(std::next(by_result_.begin(), task)->second, cure, may_rerun, instance);
        });
    covered_[cure] += covered;
    // A stop ends the tasks early, and must end the caller's loop too.
    if (settings_.stopped()) tried_.assign(tried_.size(), {});
  }

  // Returns how many of one law's open trials it cured.
  std::int64_t spread_over(const std::vector<std::size_t>& trials, const Cure& cure, bool may_rerun,
                           EngineInstance& instance) {
    int patience = misses_at_first;
    for (const std::size_t trial : trials) {
      const auto known = tried_[trial].find(cure);
      if (known != tried_[trial].end()) patience += known->second == Relief::none ? -1 : misses_per_hit;
    }
    std::int64_t covered = 0;
    for (const std::size_t trial : trials) {
      const bool is_new = !tried_[trial].contains(cure);
      if (!is_open(trial) || (is_new && (patience <= 0 || !may_rerun))) continue;
      const Relief found = relief(trial, cure, instance);
      const bool cures = found != Relief::none && !has_smaller_cure(trial, cure, instance);
      if (is_new) patience += cures ? misses_per_hit : -1;
      if (!cures) continue;
      attributions_[trial].cure = cure;
      attributions_[trial].passes_with_cure = found == Relief::whole;
      ++covered;
    }
    return covered;
  }

  // If one of the options is enough for this trial, the whole set is not its cure.
  bool has_smaller_cure(std::size_t trial, const Cure& cure, EngineInstance& instance) {
    const auto is_enough = [&](const auto& option) {
      return relief(trial, {option}, instance) != Relief::none;
    };
    if (cure.size() == 1 || std::none_of(cure.begin(), cure.end(), is_enough)) return false;
    tried_[trial][cure] = Relief::none;
    return true;
  }

  std::span<const FailingTrial> trials_;
  std::span<Attribution> attributions_;
  std::int64_t budget_;
  const EngineUnderTest& target_;
  const Settings& settings_;
  std::vector<Cure> singles_;
  std::map<std::size_t, std::vector<std::size_t>> by_result_;  // the trials without a mechanism
  std::vector<std::map<Cure, Relief>> tried_;                  // for each trial
  std::map<Cure, std::int64_t> covered_;                       // the trials that each cure has got so far
  std::atomic<std::int64_t> spent_ = 0;
  std::int64_t spent_on_pairs_ = 0;

  std::mutex mutex_;  // guards the next
  std::set<Cure> harmful_;
};

}  // namespace

void search_cures(std::span<const FailingTrial> trials, std::span<Attribution> attributions,
                  std::int64_t budget, const EngineUnderTest& target, const Settings& settings) {
  CureSearch(trials, attributions, budget, target, settings).run();
}

}  // namespace slipcheck::findings
