#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "io/decode.hpp"

namespace slipcheck {

// The text of an OBJ or STL file, with '_' for each byte beyond ASCII. Only its names and comments have such
// bytes, often in a legacy code page, and neither is used.
inline std::string plain_text(std::string_view bytes, const std::string& file_name) {
  constexpr std::string_view mark = "\uFEFF";
  const auto masked = [](std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char byte) { return byte >= 0x80; }, '_');
    return text;
  };
  if (bytes.find('\0') != bytes.npos) return masked(decode_text(bytes, file_name));  // UTF-16 or UTF-32
  while (bytes.starts_with(mark)) bytes.remove_prefix(mark.size());
  return decode_text(masked(std::string(bytes)), file_name);
}

}  // namespace slipcheck
