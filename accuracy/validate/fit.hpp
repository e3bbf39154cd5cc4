#pragma once

// Fits friction and restitution to measured trials. The cost of a trial is in widths of the body:
//
//   position / width + rotation / 2,   with the rotation in radians
//
// since a turn by an angle a moves a point at half the width by a width / 2. The fit makes the mean cost
// least.

#include <span>
#include <vector>

#include "accuracy/validate/score.hpp"
#include "scene/materials.hpp"

namespace slipcheck::validation {

double cost_of(const Errors& errors);

// Half of the trials, but at most `most_training`, to fit to; the rest to score. Those to fit to are spread
// evenly over the file with no period, so that neither a drift nor alternating kinds of trial set the two
// apart.
Split split_trials(std::size_t trials, std::size_t most_training);

struct FitOutcome {
  Scene scene;             // with the fitted values
  std::optional<Fit> fit;  // without `before`; nothing if no trial was ever judged
  std::vector<std::string> notes;
};

FitOutcome fit_coefficients(const Bench& bench, Scene base, std::span<const Coefficient> fitted,
                            std::span<const std::size_t> training);

}  // namespace slipcheck::validation
