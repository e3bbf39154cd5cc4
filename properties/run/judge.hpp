#pragma once

// One law applied to trials on one engine. Everything that a law may take for granted is checked here.

#include <span>
#include <string>
#include <vector>

#include "properties/result/record.hpp"

namespace slipcheck {

struct Judgement {
  Outcome::Status status = Outcome::Status::ok;  // ok if it was judged
  std::string reason;                            // if it was not
  std::string log;
  Measure measure;   // of a failure: described
  double ratio = 0;  // at most unbounded_ratio
  Trajectory run;    // of the trial's own scene; kept only for a failure, or if Judging::describe

  bool judged() const { return status == Outcome::Status::ok; }
  bool failed() const { return judged() && ratio > 1; }
};

// Whether the transport had given the engine up before this trial, whose scene then shows nothing.
inline bool was_not_run(const Judgement& judgement) { return judgement.reason.starts_with("not run:"); }

// An engine with what it declared, which is asked for only once.
struct Subject {
  explicit Subject(const EngineFactory& make) : engine(make()), info(engine->info()) {}

  std::unique_ptr<Engine> engine;
  EngineInfo info;
};

// One judgement for each trial. Judging::precision is taken from the engine. Whatever the engine or the
// law throws becomes that trial's error.
std::vector<Judgement> judge(const Law& law, std::span<const Trial> trials, Subject& subject,
                             Judging judging);
Judgement judge_one(const Law& law, const Trial& trial, Subject& subject, const Judging& judging);

}  // namespace slipcheck
