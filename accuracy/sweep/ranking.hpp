#pragma once

// Orders a sweep's settings by one number. An error of r tolerances has the severity ln(1 + r), so that one
// gross error does not hide all others, and errors within tolerance count little. The score is
//
//   exp(mean severity) − 1,
//
// which is r if every error is r. The tasks and the laws each have half of the mean.

#include <map>
#include <string>
#include <vector>

#include "properties/findings/failing_trials.hpp"

namespace slipcheck::sweep {

// By task, or by law and case. What was not judged has no entry.
using Severities = std::map<std::string, double>;

struct JudgedSetting {
  SweepSetting row;
  Severities tasks, laws;
  double typical_ratio = 0;  // of error over allowance, which settles ties between settings without a failure
};

double severity_of(double tolerances);

// For each law or case, the mean over its trials. One that passes has 0, and one on which the engine erred
// the most.
Severities severities_of(std::span<const Result> results, const FailingTrials& failing,
                         const Profile& yardstick);

// The rows with their scores, the best first. A setting gains nothing by leaving something unjudged: it gets
// the worst that any other has there.
std::vector<SweepSetting> ranked(std::vector<JudgedSetting> settings);

}  // namespace slipcheck::sweep
