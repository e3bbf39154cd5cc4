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

// Removes the first character from `bytes`, which must not be empty. What is not UTF-8 gives U+FFFD.
char32_t take_character(std::string_view& bytes);

// In UTF-8. `code` must not be a surrogate.
void append_character(std::string& text, char32_t code);

// Whether `code` is in Unicode's category Cc, as escape and line feed are.
bool is_control(char32_t code);

// The longest start of `text` within `most_bytes` that splits no character.
std::string_view whole_characters(std::string_view text, std::size_t most_bytes);

// With U+FFFD for each sequence that is not UTF-8.
std::string valid_utf8(std::string_view bytes);

// Someone else's text, fit for one line of a terminal: valid, cut short, control characters escaped.
std::string printable(std::string_view bytes, std::size_t most_characters = 100);

// A decimal number such as "-1.5e3" or a fraction such as "10/7", in any locale. It may not be finite.
std::optional<double> parse_number(std::string_view text);

// "; did you mean 'x'?" if one of `known` is close to `typed`, else "; expected one of: a, b, c".
std::string suggest(std::string_view typed, const std::vector<std::string>& known);

}  // namespace slipcheck
