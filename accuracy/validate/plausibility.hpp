#pragma once

// Signs that measured data is in other units, or another frame, than its case.

#include <string>
#include <vector>

#include "io/measured/measured.hpp"

namespace slipcheck::validation {

// A sentence for each sign that most trials show.
std::vector<std::string> doubts_about(const MeasuredData& data, const Scene& scene);

}  // namespace slipcheck::validation
