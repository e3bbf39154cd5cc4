#pragma once

#include <string>

#include "accuracy/explain/budget.hpp"

namespace slipcheck {

// A table with a row for each measure, then the notes and the conclusion.
std::string format_table(const Explanation& explanation);

// One JSON object on one line. A share that could not be separated is null.
std::string format_json(const Explanation& explanation);

}  // namespace slipcheck
