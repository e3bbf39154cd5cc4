#pragma once

// Adding up trials. Whatever is bounded keeps the entries that come first in a fixed order, so a tally
// depends on which trials it holds and never on how they were split between threads or shards.

#include <span>
#include <string>
#include <string_view>

#include "properties/result/record.hpp"

namespace slipcheck {

void merge(Tally& into, Tally&& part);

// Judged or not.
std::int64_t trials_in(const Tally& tally);
std::int64_t trials_in(std::span<const Result> results);

// The reason that most of these trials gave; empty if there are none.
std::string commonest_reason(const Unjudged& trials);

void count_unjudged(Unjudged& into, const std::string& reason);

// The key under which a failing trial is counted: its mechanism, or without one the check that it broke.
inline const std::string& group_of(const Measure& measure) {
  return measure.mechanism.empty() ? measure.quantity : measure.mechanism;
}

// A law that puts a measured number into its quantity would get a group for every failing trial, each with a
// shrink and two files. So only this many keep their own key, and the rest are counted as one group.
constexpr std::size_t most_named_groups = 32;

// Joins `failure` to its group, or starts one. It leaves the counts of trials alone.
void add_failure(Tally& into, Failure&& failure);

// The failure in which trials of that group are counted, or null if there is none.
Failure* find_group(Tally& tally, const std::string& group);

// The same on every machine and in every release, which std::hash is not.
std::uint64_t hash_of(std::string_view text);

}  // namespace slipcheck
