#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace slipcheck {

// Splits at white space, with quotes and backslashes as in a POSIX shell. Nothing is expanded.
// Throws InputError for an open quote.
std::vector<std::string> split_words(std::string_view command);

}  // namespace slipcheck
