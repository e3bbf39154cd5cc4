#include "reports/escape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "io/text/text.hpp"

namespace slipcheck::reports {
namespace {

bool is_control(std::uint32_t code) { return code < 0x20 || (code >= 0x7f && code < 0xa0); }

// Line and paragraph separators, direction overrides and isolates, and the two that XML forbids.
bool is_steering(std::uint32_t code) {
  return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) || code == 0xfffe ||
         code == 0xffff;
}

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U; }

// Removes the first character from valid UTF-8, and returns its code.
std::uint32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  std::uint32_t code = lead & (0x7fU >> std::countl_one(lead));
  for (text.remove_prefix(1); !text.empty() && continues_character(text.front()); text.remove_prefix(1)) {
    code = (code << 6U) | (static_cast<unsigned char>(text.front()) & 0x3fU);
  }
  return code;
}

}  // namespace

std::string harmless(std::string_view text) {
  const std::string valid = valid_utf8(text);
  std::string shown;
  for (std::string_view rest = valid; !rest.empty();) {
    const char* const start = rest.data();
    const std::uint32_t code = take_character(rest);
    if (code == '\r' && rest.starts_with('\n')) continue;
    if (is_control(code) && code != '\n' && code != '\t') {
      shown += fmt::format("\\x{:02x}", code);
    } else if (is_steering(code)) {
      shown += fmt::format("\\u{:04x}", code);
    } else {
      shown.append(start, rest.data());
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
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && continues_character(text[limit])) --limit;
  return std::string(text.substr(0, limit)) + "…";
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : harmless(text)) {
    switch (c) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      case '\'':
        escaped += "&#39;";
        break;
      default:
        escaped += c;
    }
  }
  return escaped;
}

std::string escape_markdown(std::string_view text) {
  std::string escaped;
  for (const char c : one_line(text)) {
    // Entities hold in every dialect, where a backslash before these three does not.
    if (c == '<' || c == '>' || c == '&') {
      escaped += escape_markup({&c, 1});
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
