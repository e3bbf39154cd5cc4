#pragma once

// Colour, columns and line breaks for a terminal.

#include <string>
#include <string_view>

#include "reports/reports.hpp"
#include "reports/wording.hpp"

namespace slipcheck::reports {

constexpr std::size_t screen_width = 120;

// `code` is that of an SGR escape sequence, such as "1" for bold.
std::string painted(const TerminalStyle& style, const char* code, const std::string& text);

const char* colour_of(Verdict verdict);

// Capitals mark what stops the gate where there is no colour.
std::string verdict_word(const TerminalStyle& style, const Result& result, std::size_t width = 0);

// In characters, not bytes.
std::size_t columns_in(std::string_view text);

// The rest of a line that has `indent` columns already, broken between words and indented as far.
std::string wrapped(std::string_view text, std::size_t indent);

// A line for each field, with its label `indent` columns in. A command is not wrapped, so it can be copied.
std::string labelled_lines(const Fields& fields, std::size_t indent, const TerminalStyle& style);

}  // namespace slipcheck::reports
