#include "properties/result/tally.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "properties/result/marks.hpp"

namespace slipcheck {
namespace {

constexpr std::size_t most_samples = 200;
constexpr std::size_t most_crashes = 3;
constexpr std::size_t most_reasons = 12;
constexpr std::string_view other_groups = "(other failures)";
constexpr std::uint64_t golden_step = 0x9e3779b97f4a7c15U;  // 2^64 over the golden ratio

void merge(Unjudged& into, const Unjudged& part) {
  into.count += part.count;
  for (const auto& [reason, trials] : part.reasons) into.reasons[reason] += trials;
  while (into.reasons.size() > most_reasons) into.reasons.erase(std::prev(into.reasons.end()));
}

// Keeps the `most` items of both that have the least keys.
template <class T, class Key>
void keep_least(std::vector<T>& into, std::vector<T>&& part, std::size_t most, Key key) {
  into.insert(into.end(), std::make_move_iterator(part.begin()), std::make_move_iterator(part.end()));
  std::ranges::sort(into, {}, key);
  if (into.size() > most) into.resize(most);
}

// Fibonacci hashing spreads the kept samples evenly over any number of trials.
std::uint64_t sample_rank(const Sample& sample) {
  return static_cast<std::uint64_t>(sample.trial) * golden_step;
}

// Both examples of a regression are of one trial: the most telling, in the order of worse_trials.
void merge_regression(Failure& into, Failure&& part) {
  const auto rank = [](const Failure& failure) {
    return std::tuple(failure.marginal, failure.worst.ratio <= clear_ratio, failure.worst.trial);
  };
  const std::int64_t trials = into.trials + part.trials;
  if (rank(part) < rank(into)) into = std::move(part);
  into.trials = trials;
}

void merge(Failure& into, Failure&& part) {
  if (into.group == regression_group) return merge_regression(into, std::move(part));
  into.trials += part.trials;
  if (std::tuple(-part.worst.ratio, part.worst.trial) < std::tuple(-into.worst.ratio, into.worst.trial)) {
    into.worst = std::move(part.worst);
  }
  if (std::tie(part.marginal, part.simplest.trial) < std::tie(into.marginal, into.simplest.trial)) {
    into.marginal = part.marginal;
    into.simplest = std::move(part.simplest);
    into.playback = std::move(part.playback);
  }
}

Failure* with_key(std::vector<Failure>& failures, std::string_view group) {
  const auto found = std::ranges::find(failures, group, &Failure::group);
  return found == failures.end() ? nullptr : &*found;
}

void join_or_append(std::vector<Failure>& failures, Failure&& failure) {
  if (Failure* same = with_key(failures, failure.group)) {
    merge(*same, std::move(failure));
  } else {
    failures.push_back(std::move(failure));
  }
}

// If one group too many has a key of its own, the one whose key sorts last gives it up.
void bound_groups(std::vector<Failure>& failures) {
  const auto is_named = [](const Failure& failure) {
    return failure.group != other_groups && failure.group != regression_group;
  };
  if (std::cmp_less_equal(std::ranges::count_if(failures, is_named), most_named_groups)) return;
  const auto last = std::ranges::max_element(failures, {}, [&](const Failure& failure) {
    return std::pair(is_named(failure), std::string_view(failure.group));
  });
  Failure surplus = std::move(*last);
  failures.erase(last);
  surplus.group = other_groups;
  join_or_append(failures, std::move(surplus));
}

}  // namespace

void merge(Tally& into, Tally&& part) {
  into.judged += part.judged;
  into.failed += part.failed;
  into.with_pairs += part.with_pairs;
  into.sent += part.sent;
  overlay(into.marks, part.marks);
  into.erratic.insert(into.erratic.end(), part.erratic.begin(), part.erratic.end());
  std::sort(into.erratic.begin(), into.erratic.end());
  merge(into.undecided, part.undecided);
  merge(into.unsupported, part.unsupported);
  merge(into.out_of_range, part.out_of_range);
  merge(into.errors, part.errors);
  for (const auto& [regime, trials] : part.regimes) into.regimes[regime] += trials;
  into.ratios.merge(part.ratios);
  keep_least(into.samples, std::move(part.samples), most_samples, sample_rank);
  keep_least(into.crashes, std::move(part.crashes), most_crashes, &Crash::trial);
  for (Failure& failure : part.failures) add_failure(into, std::move(failure));
}

std::int64_t trials_in(const Tally& tally) {
  return tally.judged + tally.undecided.count + tally.unsupported.count + tally.out_of_range.count +
         tally.errors.count;
}

std::int64_t trials_in(std::span<const Result> results) {
  std::int64_t trials = 0;
  for (const Result& result : results) trials += trials_in(result.tally);
  return trials;
}

std::string commonest_reason(const Unjudged& trials) {
  const auto most =
      std::ranges::max_element(trials.reasons, {}, [](const auto& entry) { return entry.second; });
  return most == trials.reasons.end() ? "" : most->first;
}

void count_unjudged(Unjudged& into, const std::string& reason) {
  constexpr std::size_t longest_reason = 300;
  merge(into, {1, {{reason.substr(0, std::min(reason.find('\n'), longest_reason)), 1}}});
}

void add_failure(Tally& into, Failure&& failure) {
  join_or_append(into.failures, std::move(failure));
  bound_groups(into.failures);
  std::ranges::sort(into.failures, {}, [](const Failure& group) {
    return std::tuple(group.group != regression_group, group.worst.measure.cause.empty(), -group.trials,
                      std::string_view(group.group));
  });
}

Failure* find_group(Tally& tally, const std::string& group) {
  Failure* own = with_key(tally.failures, group);
  return own != nullptr ? own : with_key(tally.failures, other_groups);
}

std::uint64_t hash_of(std::string_view text) {
  constexpr std::uint64_t prime = 0x100000001b3U;  // FNV-1a, with a last round that stirs the high bits
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * prime;
  return hash * golden_step;
}

}  // namespace slipcheck
