#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace slipcheck {

// ASCII letters in lower case; other bytes unchanged.
std::string lower_case(std::string_view text);

// Without white space at either end.
std::string_view trim(std::string_view text);

// UTF-8 with line feeds and no byte-order mark, from UTF-8, UTF-16 or UTF-32 with any line ends.
std::string decode_text(std::string_view bytes, const std::string& file_name);

// Each byte that is not UTF-8 replaced by U+FFFD.
std::string valid_utf8(std::string_view bytes);

// Someone else's text, fit for one line of a terminal: valid, cut short, control characters escaped.
std::string printable(std::string_view bytes, std::size_t most_characters = 100);

// A decimal number such as "-1.5e3" or a fraction such as "10/7", in any locale. It may not be finite.
std::optional<double> parse_number(std::string_view text);

// "; did you mean 'x'?" if one of `known` is close to `typed`, else "; expected one of: a, b, c".
std::string suggest(std::string_view typed, const std::vector<std::string>& known);

}  // namespace slipcheck
