#pragma once

// Compares engines with measured motion, after a fit of friction and restitution if one is asked for.

#include <limits>
#include <span>
#include <vector>

#include "accuracy/validate/validation.hpp"
#include "io/measured/measured.hpp"
#include "properties/trial/settings.hpp"
#include "scene/case.hpp"
#include "scene/materials.hpp"

namespace slipcheck::validation {

struct Plan {
  std::vector<Coefficient> fitted;
  std::size_t most_trials = std::numeric_limits<std::size_t>::max();  // the first ones of the data
  // A fit runs its trials some 30 to 100 times, and more trials than this barely move its result.
  std::size_t most_training = 64;
  bool replays = false;
};

// Of `settings`, it uses `jobs` and `progress`. The result does not depend on either.
Validation validate_engines(const Case& setup, MeasuredData data, std::span<const EngineUnderTest> engines,
                            const Plan& plan, const Settings& settings);

// The gravest status of any trial of any engine: impossible, then error, then declined.
TrialScore::Status gravest_status(const Validation& validation);

}  // namespace slipcheck::validation
