// The characters of UTF-8 text. ICU's macros for them need none of its libraries, so the adapters link none.

#include <fmt/format.h>
#include <unicode/utf8.h>

#include <array>
#include <cstdint>

#include "io/text/text.hpp"

namespace slipcheck {

char32_t take_character(std::string_view& bytes) {
  const auto* const units = reinterpret_cast<const std::uint8_t*>(bytes.data());
  const std::size_t available = bytes.size();
  std::size_t length = 0;
  UChar32 code = 0;
  U8_NEXT_OR_FFFD(units, length, available, code);  // NOLINT(bugprone-inc-dec-in-conditions)
  bytes.remove_prefix(length);
  return static_cast<char32_t>(code);
}

void append_character(std::string& text, char32_t code) {
  std::array<char, U8_MAX_LENGTH> units{};
  std::size_t length = 0;
  U8_APPEND_UNSAFE(units, length, code);
  text.append(units.data(), length);
}

bool is_control(char32_t code) { return code < 0x20 || (code >= 0x7F && code < 0xA0); }

std::string_view whole_characters(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return text;
  while (most_bytes > 0 && U8_IS_TRAIL(text[most_bytes])) --most_bytes;
  return text.substr(0, most_bytes);
}

std::string valid_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) append_character(text, take_character(bytes));
  return text;
}

std::string printable(std::string_view bytes, std::size_t most_characters) {
  std::string text;
  for (std::size_t count = 0; !bytes.empty() && count < most_characters; ++count) {
    const char32_t code = take_character(bytes);
    if (is_control(code)) {
      text += fmt::format("\\u{:04X}", static_cast<unsigned>(code));
    } else {
      append_character(text, code);
    }
  }
  return bytes.empty() ? text : text + "...";
}

}  // namespace slipcheck
