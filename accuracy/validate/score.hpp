#pragma once

// The errors of an engine on measured trials.
//
//   position = |x_engine - x_measured|,   rotation = the angle of q_engine q_measured^-1
//
// A trial's error is the mean over its rows, the first included, and a score is the mean over trials.

#include <span>
#include <vector>

#include "accuracy/validate/validation.hpp"
#include "io/measured/measured.hpp"
#include "properties/trial/settings.hpp"

namespace slipcheck::validation {

// What stays the same while one engine is scored again and again.
struct Bench {
  const EngineUnderTest& engine;
  const MeasuredData& data;
  const Settings& settings;
};

// The least along the body's axes: a box's shortest edge.
double width_of(const Body& body);

Errors errors_between(const BodyState& simulated, const BodyState& measured, double width);

// The mean of the errors that are added to it. It is NaN until there is one.
class MeanErrors {
 public:
  void add(const Errors& errors);
  Errors mean() const;
  bool empty() const { return count_ == 0; }

 private:
  Errors sum_;
  double count_ = 0;
};

// Throws InputError, with the trial's line, if its trajectory would not fit in memory.
void require_trials_fit(const Bench& bench, const Scene& base);

// One score for each of `trials`, whatever the number of jobs.
//
// A trial that is not judged must not improve the mean. It is charged 180 degrees, and the greater of two
// position errors: the worst of these trials that was judged, and that of bodies that never leave their
// start.
std::vector<TrialScore> score_trials(const Bench& bench, const Scene& base,
                                     std::span<const std::size_t> trials, const std::string& activity);

Score summarise(std::span<const TrialScore> trials);

}  // namespace slipcheck::validation
