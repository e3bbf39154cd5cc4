#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "reports/escape.hpp"
#include "reports/sweep_table.hpp"
#include "reports/terminal/text.hpp"

namespace slipcheck {
namespace {

using namespace reports;

// A heading of several words takes two lines, broken at the space nearest to its middle.
std::array<std::string, 2> heading_lines(const std::string& heading) {
  const std::size_t middle = heading.size() / 2;
  const std::size_t before = heading.rfind(' ', middle), after = heading.find(' ', middle);
  const std::size_t at = before != std::string::npos && middle - before <= after - middle ? before : after;
  if (at == std::string::npos) return {"", heading};
  return {heading.substr(0, at), heading.substr(at + 1)};
}

std::string aligned_table(const SweepTable& table, const TerminalStyle& style) {
  std::vector<std::vector<TableCell>> lines(2);
  for (const std::string& heading : table.headings) {
    for (const std::size_t line : {0, 1}) lines[line].push_back({heading_lines(heading).at(line)});
  }
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  std::vector<std::size_t> widths(table.headings.size());
  for (const std::vector<TableCell>& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i)
      widths[i] = std::max(widths[i], columns_in(one_line(line[i].text)));
  }
  std::string text;
  for (const std::vector<TableCell>& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string words = one_line(line[i].text);
      const std::string padding(widths[i] - columns_in(words), ' ');
      const std::string marked =
          line[i].exceeds ? painted(style, colour_of(Verdict::known), words + "*") : words + ' ';
      text += i < table.naming_columns ? fmt::format(" {}{} ", words, padding)
                                       : fmt::format("{}{} ", padding, marked);
    }
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

}  // namespace

std::string terminal_sweep(const Sweep& sweep, const TerminalStyle& style) {
  Fields legend = sweep_legend(sweep);
  legend.insert(legend.begin(), {"*", "Beyond the tolerance"});
  return joined({aligned_table(sweep_table(sweep), style), labelled_lines(legend, 2, style),
                 labelled_lines(sweep_advice(sweep), 2, style)},
                "\n");
}

}  // namespace slipcheck
