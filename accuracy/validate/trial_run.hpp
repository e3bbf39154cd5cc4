#pragma once

// Runs an engine from the start of measured trials, and reads its motion at any time.

#include <span>
#include <vector>

#include "accuracy/validate/validation.hpp"
#include "io/measured/measured.hpp"
#include "properties/trial/engine_instance.hpp"

namespace slipcheck::validation {

// `base` with the trial's start and length. A load that lasts to the end of `base` lasts to the trial's.
Scene scene_of(const Scene& base, const MeasuredTrial& trial);

// Whether a load of `base` starts or stops during a run, so that its clock matters.
bool has_timed_loads(const Scene& base);

// The frames that `engine` is asked for: every one, or fewer if it can skip them and all rows allow.
int frame_stride(const EngineInfo& engine, const Scene& base, std::span<const MeasuredTrial* const> trials);

struct TrialRun {
  TrialScore::Status status = TrialScore::Status::judged;
  std::string reason;
  Scene scene;
  int every = 1;
  std::vector<Frame> frames;

  // At the time of one of the trial's rows. Between two steps, the centre moves on a straight line and the
  // body turns about one axis.
  BodyState state_at(double time, int body) const;
};

std::vector<TrialRun> run_trials(EngineInstance& instance, const Scene& base,
                                 std::span<const MeasuredTrial* const> trials);

}  // namespace slipcheck::validation
