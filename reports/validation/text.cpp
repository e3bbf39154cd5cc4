#include "reports/terminal/text.hpp"

#include <algorithm>

#include "reports/escape.hpp"
#include "reports/validation/summary.hpp"
#include "reports/validation/validation.hpp"

namespace slipcheck::validation {
namespace {

// Words to the left and numbers to the right.
std::string aligned(ScoreTable table) {
  std::vector<std::size_t> widths(table.rows.front().size());
  for (std::vector<std::string>& row : table.rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = reports::one_line(row[column]);
      widths[column] = std::max(widths[column], reports::columns_in(row[column]));
    }
  }
  std::string lines;
  for (const std::vector<std::string>& row : table.rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - reports::columns_in(row[column]), ' ');
      lines += column < table.words ? row[column] + padding : padding + row[column];
      lines += column + 1 < row.size() ? "  " : "\n";
    }
  }
  return lines;
}

}  // namespace

std::string validation_text(const Validation& validation) {
  std::string lines = reports::one_line(title_of(validation)) + '\n' +
                      reports::wrapped(method_of(validation), 0) + '\n' + aligned(score_table(validation));
  const std::vector<std::string> remarks = remarks_of(validation);
  if (!remarks.empty()) lines += '\n';
  for (const std::string& remark : remarks) lines += "- " + reports::wrapped(reports::one_line(remark), 2);
  return lines;
}

}  // namespace slipcheck::validation
