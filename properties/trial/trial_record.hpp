#pragma once

// What the pipeline makes of one trial. Every verdict, count and counterexample is read from these.

#include <cstdint>
#include <optional>
#include <string>

#include "properties/trial/tape.hpp"
#include "slipcheck/law.hpp"

namespace slipcheck {

// What a generator needs to make a trial again.
struct Recipe {
  Tape tape;
  bool explore = false;  // for Law::explore, not Law::generate
};

enum class TrialStatus {
  judged,        // the law compared the engine's answer with the right one
  unsupported,   // the engine cannot express the scene
  undecided,     // the scene is outside the law's conditions, or the engine could not vouch for its answer
  error,         // the engine crashed, hung or broke the protocol on this scene, or the law threw
  not_run,       // the engine had been given up after errors on other scenes
  out_of_range,  // the scene is outside the profile's ranges
};

struct Judgement {
  TrialStatus status = TrialStatus::judged;
  std::string reason;  // unless judged: why, for people
  std::string log;     // after an error: the tail of the engine's standard error
  Measure measure;     // a failure's has its contact, cause and series too
  double ratio = 0;    // error over allowance, at most unbounded_ratio
  Trajectory run;      // of the trial's own scene; kept only for a failure, or if Judging::describe
  std::vector<Trajectory> other_runs{};  // of the rest of Law::scenes; kept only if Judging::describe

  bool judged() const { return status == TrialStatus::judged; }
  bool failed() const { return judged() && ratio > 1; }
  bool erred() const { return status == TrialStatus::error || status == TrialStatus::not_run; }
};

struct TrialRecord {
  std::int64_t index = 0;        // among the trials of its law and seed
  Recipe recipe;                 // its tape is empty if the trial was given, not drawn
  std::size_t choices_used = 0;  // of the tape
  std::optional<Trial>
      trial;          // absent if the engine's shapes and features, or the ranges, cannot express the law
  bool sent = false;  // whether its scenes went to the engine
  Judgement judgement;
  std::string key_out_of_range{};  // if it is the ranges that left no trial: which of them
};

}  // namespace slipcheck
