#pragma once

// Fits friction and restitution to measured trials, by making the mean of this cost least:
//
//   position / width + rotation / 10,   with the rotation in radians
//
// Rotation must count, for a body that only spins. Its weight is chosen low, since a tumbling body that lands
// on another face is a quarter turn off by chance, and the fit would chase such luck.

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
