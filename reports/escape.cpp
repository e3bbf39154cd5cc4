#include "reports/escape.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/text/text.hpp"

namespace slipcheck::reports {
namespace {

// Line and paragraph separators, direction overrides and isolates, and the two that XML forbids.
bool is_steering(char32_t code) {
  return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) || code == 0xfffe ||
         code == 0xffff;
}

// Entities hold in every dialect of Markdown, where a backslash before these three does not.
const char* entity_of(char c) { return c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : nullptr; }

}  // namespace

std::string harmless(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const char32_t code = take_character(text);
    if (code == '\r' && text.starts_with('\n')) continue;
    if (is_control(code) && code != '\n' && code != '\t') {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned>(code));
    } else if (is_steering(code)) {
      shown += fmt::format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
      append_character(shown, code);
    }
  }
  return shown;
}

std::string one_line(std::string_view text) {
  std::string line = harmless(text);
  std::replace_if(
      line.begin(), line.end(), [](char c) { return c == '\n' || c == '\t'; }, ' ');
  return line;
}

std::string clipped(std::string_view text, std::size_t limit) {
  return std::string(whole_characters(text, limit)) + (text.size() > limit ? "…" : "");
}

std::string escape_markdown(std::string_view text) {
  std::string escaped;
  for (const char c : one_line(text)) {
    if (const char* entity = entity_of(c)) {
      escaped += entity;
      continue;
    }
    if (std::string_view("\\`*_[]|~#$@!").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string code_block(std::string_view text, std::string_view language) {
  std::string body = harmless(text);
  if (!body.ends_with('\n')) body += '\n';
  std::size_t longest_run = 2, run = 0;
  for (const char c : body) {
    run = c == '`' ? run + 1 : 0;
    longest_run = std::max(longest_run, run);
  }
  return fmt::format("{0}{1}\n{2}{0}\n", std::string(longest_run + 1, '`'), language, body);
}

}  // namespace slipcheck::reports
