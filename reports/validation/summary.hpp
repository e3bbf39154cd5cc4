#pragma once

// What the terminal and the page both say of a validation. The text is raw: each escapes it in its own way.

#include <string>
#include <vector>

#include "accuracy/validate/validation.hpp"

namespace slipcheck::validation {

// "cube against tosses.csv"
std::string title_of(const Validation& validation);

// Which trials were used for what, and what the errors mean.
std::string method_of(const Validation& validation);

// "13.5 mm (12.9 %), 18.0°"
std::string errors_text(const Errors& errors);

// A row of headings, and then a row for each engine, best first. With a fit, each engine has further rows for
// the errors before it and on the trials that it was fitted to. The first `words` columns are not numbers.
struct ScoreTable {
  std::size_t words = 0;
  std::vector<std::vector<std::string>> rows;
};
ScoreTable score_table(const Validation& validation);

// The notes, and the trials that were not judged, each after its engine's name.
std::vector<std::string> remarks_of(const Validation& validation);

}  // namespace slipcheck::validation
