#pragma once

// What a baseline of format 1 leaves unsaid. Only the first release wrote that format.

#include <string>
#include <string_view>

#include "properties/baseline/baseline.hpp"

namespace slipcheck {

// The comment that it put at the top of each file.
extern const std::string_view first_format_preamble;

// All that it could gate: its laws, cases, pairs and features, and the program's own registered laws, which
// no upgrade brought. Only those with an entry are known to have been judged.
Scope first_format_scope(const Baseline& baseline, const std::string& engine);

// The least share of failing trials that fits the entry's max_share, which was the upper end of the same
// interval. 0 if the entry says nothing of how often it fails.
double first_format_min_share(const BaselineEntry& entry);

}  // namespace slipcheck
