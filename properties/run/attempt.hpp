#pragma once

// A trial on its way from a tape to a tally.

#include <optional>

#include "properties/run/judge.hpp"
#include "properties/run/tape.hpp"

namespace slipcheck {

// Trials go to an engine this many at a time, so that it can fill its vector lanes with them.
constexpr std::int64_t batch_size = 16;

// The key of a [law] table that holds the run's --iteration-tolerance, if that was not the default.
constexpr const char* tolerance_key = "iteration_tolerance";

// Where a trial comes from.
struct Recipe {
  Tape tape;
  bool explore = false;  // from Law::explore, not Law::generate
};

struct Attempt {
  std::int64_t index = 0;
  Recipe recipe;         // its tape is empty for a saved scene
  std::size_t used = 0;  // choices of the tape
  std::optional<Trial> trial;
  Judgement judgement;
};

// What failures have in common if they are duplicates: their cause, or without one the broken check.
std::string group_of(const Measure& measure);

// Fills in `trial` and `used` from the recipe.
void generate(const Law& law, const EngineInfo& engine, Attempt& attempt);

// Generates and judges.
void run_attempts(const Law& law, std::span<Attempt> attempts, Subject& subject, const Judging& judging);

Tally tally_of(const Law& law, std::span<const Attempt> attempts, const Judging& judging);

// A failing trial as a case file that replays it.
Example example_of(const Law& law, std::int64_t index, const Trial& trial, const Judgement& judgement,
                   const Judging& judging);

// The trial of a case that has a [law] table.
Trial trial_of(const Case& saved);

// A result with no trials yet.
Result result_for(const Law& law, const std::string& engine);

}  // namespace slipcheck
