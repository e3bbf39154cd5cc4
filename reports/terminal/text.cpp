#include "reports/terminal/text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/escape.hpp"

namespace slipcheck::reports {

std::string painted(const TerminalStyle& style, const char* code, const std::string& text) {
  return style.colour ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : text;
}

const char* colour_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::pass:
    case Verdict::fixed:
      return "32";
    case Verdict::fail:
      return "1;31";
    case Verdict::error:
      return "1;35";
    case Verdict::unsupported:
      return "2";
    default:
      return "33";
  }
}

std::string verdict_word(const TerminalStyle& style, const Result& result, std::size_t width) {
  const Verdict verdict = result.verdict;
  const char* word = verdict == Verdict::fail    ? "FAIL"
                     : verdict == Verdict::error ? "ERROR"
                                                 : verdict_text(result);
  return painted(style, colour_of(verdict), fmt::format("{:<{}}", word, width));
}

std::size_t columns_in(std::string_view text) {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; };  // in UTF-8
  return std::ranges::count_if(text, starts_character);
}

std::string wrapped(std::string_view text, std::size_t indent) {
  std::string lines;
  std::size_t column = indent;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (column > indent && column + 1 + columns_in(word) > screen_width) {
      lines.append("\n").append(indent, ' ');
      column = indent;
    } else if (column > indent) {
      lines += ' ';
      ++column;
    }
    lines += word;
    column += columns_in(word);
  }
  return lines + '\n';
}

std::string labelled_lines(const Fields& fields, std::size_t indent, const TerminalStyle& style) {
  constexpr std::size_t text_column = 13;
  std::string text;
  for (const Field& field : fields) {
    const std::string label = fmt::format("{:<{}}", std::string(indent, ' ') + field.label, text_column);
    const std::string line = one_line(field.text);
    text += painted(style, "2", label) +
            (field.content == Field::Content::command ? line + '\n' : wrapped(line, label.size()));
  }
  return text;
}

}  // namespace slipcheck::reports
