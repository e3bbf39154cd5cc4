// Unicode: the encodings that editors save, and the repair of text that is not UTF-8.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "io/text/text.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

using namespace std::string_view_literals;

struct Encoding {
  std::string_view mark;
  std::size_t width = 1;  // bytes a code unit
  bool big_endian = false;
};

// The mark of UTF-32 begins with that of UTF-16, so it comes first.
constexpr std::array marked_encodings{Encoding{"\xEF\xBB\xBF"sv}, Encoding{"\xFF\xFE\0\0"sv, 4, false},
                                      Encoding{"\0\0\xFE\xFF"sv, 4, true}, Encoding{"\xFF\xFE"sv, 2, false},
                                      Encoding{"\xFE\xFF"sv, 2, true}};

Encoding detect_encoding(std::string_view bytes) {
  for (const Encoding& encoding : marked_encodings) {
    if (bytes.starts_with(encoding.mark)) return encoding;
  }
  // Our formats begin with an ASCII character, which in UTF-16 has one zero byte.
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) return {"", 2, bytes[0] == 0};
  return {};
}

bool is_character(char32_t code) { return code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF); }

std::optional<char32_t> take_unit(std::string_view& bytes, const Encoding& encoding) {
  if (bytes.size() < encoding.width) return std::nullopt;
  char32_t unit = 0;
  for (std::size_t i = 0; i < encoding.width; ++i) {
    unit = (unit << 8U) | static_cast<unsigned char>(bytes[encoding.big_endian ? i : encoding.width - 1 - i]);
  }
  bytes.remove_prefix(encoding.width);
  return unit;
}

// Removes one character from the front of `bytes`, or one byte if that is not UTF-8.
std::optional<char32_t> take_utf8(std::string_view& bytes) {
  const auto lead = static_cast<unsigned char>(bytes.front());
  bytes.remove_prefix(1);
  if (lead < 0x80) return lead;
  const auto followers = static_cast<std::size_t>(std::countl_one(lead) - 1);
  if (followers < 1 || followers > 3 || bytes.size() < followers) return std::nullopt;
  char32_t code = lead & (0x3FU >> followers);
  for (const char byte : bytes.substr(0, followers)) {
    if ((byte & 0xC0) != 0x80) return std::nullopt;
    code = (code << 6U) | static_cast<char32_t>(byte & 0x3F);
  }
  constexpr std::array<char32_t, 4> least_code{0, 0x80, 0x800, 0x10000};
  if (code < least_code.at(followers) || !is_character(code)) return std::nullopt;
  bytes.remove_prefix(followers);
  return code;
}

std::optional<char32_t> take_character(std::string_view& bytes, const Encoding& encoding) {
  if (encoding.width == 1) return take_utf8(bytes);
  const std::optional<char32_t> unit = take_unit(bytes, encoding);
  if (!unit || is_character(*unit)) return unit;
  if (encoding.width != 2 || *unit >= 0xDC00) return std::nullopt;
  const char32_t low = take_unit(bytes, encoding).value_or(0);
  if (low < 0xDC00 || low > 0xDFFF) return std::nullopt;
  return 0x10000 + ((*unit - 0xD800) << 10U) + (low - 0xDC00);
}

void append_utf8(std::string& text, char32_t code) {
  const unsigned followers = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr std::array<char32_t, 4> lead_bits{0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(lead_bits.at(followers) | (code >> (6 * followers)));
  for (unsigned i = followers; i-- > 0;) text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
}

}  // namespace

std::string decode_text(std::string_view bytes, const std::string& file_name) {
  const Encoding encoding = detect_encoding(bytes);
  bytes.remove_prefix(encoding.mark.size());
  std::string text;
  text.reserve(bytes.size() / encoding.width);
  char32_t previous = 0;
  while (!bytes.empty()) {
    const char32_t code = take_character(bytes, encoding).value_or(0);
    if (code == 0) {
      throw InputError(fmt::format("{}:{}: this line is not UTF-{} text; save the file as UTF-8", file_name,
                                   std::ranges::count(text, '\n') + 1, 8 * encoding.width));
    }
    const bool repeats_mark = code == 0xFEFF && text.empty();
    const bool ends_crlf = code == '\n' && previous == '\r';
    if (!repeats_mark && !ends_crlf) append_utf8(text, code == '\r' ? '\n' : code);
    previous = code;
  }
  return text;
}

std::string valid_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) append_utf8(text, take_utf8(bytes).value_or(0xFFFD));
  return text;
}

std::string printable(std::string_view bytes, std::size_t most_characters) {
  std::string text;
  for (std::size_t count = 0; !bytes.empty() && count < most_characters; ++count) {
    const char32_t code = take_utf8(bytes).value_or(0xFFFD);
    if (code < 0x20 || (code >= 0x7F && code < 0xA0)) {
      text += fmt::format("\\u{:04X}", static_cast<unsigned>(code));
    } else {
      append_utf8(text, code);
    }
  }
  return bytes.empty() ? text : text + "...";
}

}  // namespace slipcheck
