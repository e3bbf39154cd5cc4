#include "properties/fuzz/chain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "properties/fuzz/mutation.hpp"

namespace slipcheck {
namespace {

constexpr std::int64_t shortest_chain = 16;
constexpr std::int64_t longest_chain = 256;
constexpr std::int64_t chains_per_length = 8;
constexpr std::size_t most_best = 4;

}  // namespace

std::int64_t first_trial_of(std::int64_t chain) {
  std::int64_t first = 0;
  std::int64_t length = shortest_chain;
  for (; length < longest_chain && chain >= chains_per_length; length *= 2) {
    first += chains_per_length * length;
    chain -= chains_per_length;
  }
  return first + chain * length;
}

std::string regimes_of(const TrialRecord& record) {
  std::vector<std::string> regimes = record.judgement.measure.regimes;
  std::ranges::sort(regimes);
  return fmt::format("{}", fmt::join(regimes, ", "));
}

Chain::Chain(const Law& law, std::uint64_t seed, std::int64_t number, std::int64_t end,
             std::span<const Recipe> corpus)
    : law_(law),
      seed_(~seed),  // so that a campaign does not repeat the gate's trials
      first_(first_trial_of(number)),
      length_(first_trial_of(number + 1) - first_),
      end_(std::min(end, first_ + length_)),
      next_(first_),
      corpus_(corpus) {}

std::vector<TrialRecord> Chain::advance(EngineInstance& instance, const Judging& judging) {
  const std::int64_t generation_end = std::min(end_, next_ + std::min(batch_size, length_ / 4));
  std::vector<TrialRecord> records;
  for (; next_ < generation_end; ++next_) records.push_back({.index = next_, .recipe = recipe_for(next_)});
  records = run_recipes(law_, std::move(records), instance, judging);
  for (const TrialRecord& record : records) learn_from(record);
  return records;
}

Recipe Chain::recipe_for(std::int64_t index) const {
  Tape tape = recipe_of(law_, seed_, index).tape;
  if (index < first_ + length_ / 2 || best_.empty()) return {std::move(tape), law_.explore && index % 2 == 1};
  // The mutation reads the front of the tape, and the choice of a parent its back.
  Draw draw{std::span(tape).last(4)};
  const double source = draw.uniform(0, 1);
  Parent parent;
  if (source < 0.1 && !corpus_.empty()) {
    parent.recipe = corpus_[draw.index(static_cast<int>(corpus_.size()))];
    parent.used = parent.recipe.tape.size();
    parent.recipe.tape.resize(Draw::tape_length);
  } else if (source < 0.25) {
    parent = novel_[draw.index(static_cast<int>(novel_.size()))];
  } else {
    const int rank = draw.index(static_cast<int>(best_.size()));
    parent = best_[std::min(rank, draw.index(static_cast<int>(best_.size())))];
  }
  return {mutate(std::move(parent.recipe.tape), parent.used, tape), parent.recipe.explore};
}

void Chain::learn_from(const TrialRecord& record) {
  if (!record.judgement.judged()) return;
  const Parent parent{record.recipe, record.choices_used, record.judgement.ratio};
  if (reached_.insert(regimes_of(record)).second) novel_.push_back(parent);
  const auto place = std::ranges::lower_bound(best_, parent.ratio, std::greater<>(), &Parent::ratio);
  // A mutation that changed nothing of weight would crowd out the other parents.
  if (place != best_.end() && place->ratio == parent.ratio) return;
  best_.insert(place, parent);
  if (best_.size() > most_best) best_.pop_back();
}

}  // namespace slipcheck
