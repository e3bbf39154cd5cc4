#pragma once

// What is done to TOML text before the parser sees it, and after the parser has refused it.

#include <cstddef>
#include <string>
#include <string_view>

namespace slipcheck {

// `text` in lower-case ASCII outside its strings and comments. Throws InputError for text that would cost
// the parser too much stack, memory or time.
std::string prepare_toml(std::string_view text, const std::string& file_name);

// The message for a syntax error: the place, the line itself, and the likely slip if there is one.
std::string explain_syntax_error(std::string_view text, const std::string& file_name, std::size_t line,
                                 std::size_t column, std::string_view parser_says);

bool has_decimal_comma(std::string_view text);

}  // namespace slipcheck
