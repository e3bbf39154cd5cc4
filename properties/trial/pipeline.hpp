#pragma once

// The one way from a law and an engine to trial records. Its stages are
//
//   (seed, law, index) → recipe → trial → scenes → outcomes → judgement
//
// and the three ways in differ only in the stage at which they start. Whatever the engine or the law's
// `scenes` and `measure` throw becomes that trial's error. Judging::precision is taken from the engine.
// No scene outside the ranges of Judging::profile goes to the engine, whichever way it came.

#include <cstdint>
#include <span>
#include <vector>

#include "properties/trial/draw_trial.hpp"
#include "properties/trial/engine_instance.hpp"
#include "properties/trial/trial_record.hpp"

namespace slipcheck {

// Trials go to an engine this many at a time, so that it can fill its vector lanes with them.
constexpr std::int64_t batch_size = 16;

// The indices first, first + stride, ... below `end`, up to a batch of them.
std::vector<std::int64_t> batch_from(std::int64_t first, std::int64_t end, std::int64_t stride = 1);

// It depends on its arguments alone: not on the engine, the thread or any other trial.
Recipe recipe_of(const Law& law, std::uint64_t seed, std::int64_t index);

// From a seed, as the gate, `check_law` and the mutants do.
std::vector<TrialRecord> run_trials(const Law& law, std::uint64_t seed, std::span<const std::int64_t> indices,
                                    EngineInstance& instance, const Judging& judging);

// From records that have an index and a recipe, as the fuzzer does, which mutates its recipes.
std::vector<TrialRecord> run_recipes(const Law& law, std::vector<TrialRecord> records,
                                     EngineInstance& instance, const Judging& judging);

// From a trial, as case files, replays and the shrinker do.
TrialRecord run_trial(const Law& law, Trial trial, EngineInstance& instance, const Judging& judging);

}  // namespace slipcheck
