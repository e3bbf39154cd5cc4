#pragma once

// Text from case files and engines is data. These functions keep it so in each output.

#include <cstddef>
#include <string>
#include <string_view>

namespace slipcheck::reports {

// Valid UTF-8 in which the characters that steer a terminal or the direction of text are spelt out, as
// in \x1b and \u202e. Line breaks and tabs stay.
std::string harmless(std::string_view text);

// The same, with spaces for line breaks and tabs.
std::string one_line(std::string_view text);

// At most about `limit` bytes of `text`, cut between characters and marked with an ellipsis.
std::string clipped(std::string_view text, std::size_t limit);

// One line of inline Markdown that renders as `text`, also inside a table cell.
std::string escape_markdown(std::string_view text);

// The same, clipped to what a line of a summary may hold.
inline std::string inline_text(std::string_view text) { return escape_markdown(clipped(text, 1000)); }

// A fenced Markdown block that `text` cannot close.
std::string code_block(std::string_view text, std::string_view language);

}  // namespace slipcheck::reports
