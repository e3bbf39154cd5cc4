#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace slipcheck {

// ASCII letters in lower case; other bytes unchanged.
std::string lower_case(std::string_view text);

// "; did you mean 'x'?" if one of `known` is close to `typed`, else "; expected one of: a, b, c".
std::string suggest(std::string_view typed, const std::vector<std::string>& known);

}  // namespace slipcheck
