#pragma once

// The text of a baseline file. Formats 1 and 2 are read, and 2 is written.

#include <string>
#include <string_view>

#include "properties/baseline/baseline.hpp"

namespace slipcheck {

// Throws InputError with the file, line and cause.
Baseline parse_baseline(std::string_view bytes, const std::string& file_name);
std::string format_baseline(const Baseline& baseline);

}  // namespace slipcheck
