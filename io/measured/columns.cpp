#include "io/measured/columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numbers>

#include "io/text/text.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

constexpr std::size_t most_lines_above_header = 1000;

using Units = std::map<std::string, double>;

const Units& units_of(std::string_view column) {
  constexpr double degree = std::numbers::pi / 180;
  static const Units time{{"s", 1}, {"sec", 1}, {"seconds", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}};
  static const Units length{{"m", 1}, {"cm", 1e-2}, {"mm", 1e-3}};
  static const Units speed{{"m/s", 1}, {"cm/s", 1e-2}, {"mm/s", 1e-3}};
  static const Units spin{{"rad/s", 1}, {"1/s", 1}, {"deg/s", degree}, {"°/s", degree}};
  static const Units none{{"1", 1}};
  if (column == "time") return time;
  if (column.starts_with('q')) return none;
  if (column.starts_with('v')) return speed;
  return column.starts_with('w') ? spin : length;
}

std::string_view without(std::string_view text, std::string_view marks) {
  text.remove_prefix(std::min(text.find_first_not_of(marks), text.size()));
  return text.substr(0, text.find_last_not_of(marks) + 1);
}

// "x" for "X (mm)". NumPy starts a header with '#'.
std::string column_name(std::string_view field) {
  return lower_case(without(field.substr(0, field.find_first_of("([")), "# \t"));
}

// "mm" for "(mm)", "[mm]" and "mm".
std::string unit_name(std::string_view text) { return lower_case(without(text, "([ ])")); }

bool is_column(const std::string& name) {
  return name == "trial" || name == "body" || std::ranges::count(number_columns, name) > 0;
}

std::ptrdiff_t count_columns(const CsvRow& row) {
  return std::ranges::count_if(row.fields, is_column, column_name);
}

Header likeliest_header(std::string_view text, const std::string& file_name) {
  Header best;
  for (std::size_t number = 1; number <= most_lines_above_header && !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    for (const char separator : {',', ';', '\t', '|', ' '}) {
      if (line.find(separator) == std::string_view::npos) continue;
      CsvRow row;
      try {
        CsvReader(trim(line).starts_with("# ") ? trim(line).substr(2) : line, separator, file_name, number)
            .next(row);
      } catch (const InputError&) {
        continue;  // a title need not be CSV
      }
      // Prose may name the columns too, so among equals a later line wins.
      const std::ptrdiff_t lead = count_columns(row) - count_columns(best.row);
      if (lead > 0 || (lead == 0 && number > best.row.line && count_columns(row) > 0))
        best = {.row = row, .separator = separator, .rest = text};
      if (!line.starts_with('#') && count_columns(row) >= std::ssize(number_columns)) return best;
    }
  }
  return best;
}

void set_unit(Header& header, std::size_t column, const std::string& unit, const std::string& file_name,
              std::size_t line) {
  if (unit.empty() || unit == "-") return;
  const std::string_view name = number_columns.at(column);
  const Units& units = units_of(name);
  if (!units.contains(unit)) {
    std::vector<std::string> known;
    for (const auto& entry : units) known.push_back(entry.first);
    refuse_line(file_name, line,
                fmt::format("{}: unknown unit '{}'; expected one of: {}", name, printable(unit),
                            fmt::join(known, ", ")));
  }
  std::optional<double>& known = header.numbers.at(column).unit;
  if (known && *known != units.at(unit))
    refuse_line(file_name, line, fmt::format("{}: the unit '{}' is not the header's", name, unit));
  known = units.at(unit);
}

}  // namespace

Header find_header(std::string_view text, const std::string& file_name) {
  const std::string expected = fmt::format("{}", fmt::join(number_columns, ","));
  if (trim(text).empty()) refuse_line(file_name, 1, "the file is empty; expected the columns " + expected);
  Header header = likeliest_header(text, file_name);
  const std::size_t line = header.row.line;
  if (line == 0) refuse_line(file_name, 1, "found no header; expected a row with the columns " + expected);

  std::map<std::string, std::size_t, std::less<>> fields;
  for (std::size_t field = 0; field < header.row.fields.size(); ++field) {
    const std::string name = column_name(header.row.fields[field]);
    if (is_column(name) && !fields.emplace(name, field).second)
      refuse_line(file_name, line, fmt::format("the column '{}' is there twice", name));
  }
  if (fields.contains("trial")) header.trial = fields["trial"];
  if (fields.contains("body")) header.body = fields["body"];

  std::vector<std::string_view> missing;
  for (std::size_t column = 0; column < number_columns.size(); ++column) {
    const auto found = fields.find(number_columns[column]);
    if (found == fields.end()) {
      missing.push_back(number_columns[column]);
      continue;
    }
    header.numbers[column].field = found->second;
    const std::string& title = header.row.fields[found->second];
    const std::size_t bracket = std::min(title.find_first_of("(["), title.size());
    set_unit(header, column, unit_name(title.substr(bracket)), file_name, line);
  }
  if (!missing.empty()) {
    refuse_line(file_name, line,
                fmt::format("missing column{} '{}'; expected {}, in any order", missing.size() > 1 ? "s" : "",
                            fmt::join(missing, "', '"), expected));
  }
  return header;
}

bool take_units(const CsvRow& row, Header& header, const std::string& file_name) {
  const auto unit_in = [&](std::size_t column) {
    const std::size_t field = header.numbers.at(column).field;
    return field < row.fields.size() ? unit_name(row.fields[field]) : "";
  };
  // Neither the time nor x may be a number, and one of them must be a unit or a dash for none.
  const auto is_unit = [&](std::size_t column) {
    return unit_in(column) == "-" || units_of(number_columns.at(column)).contains(unit_in(column));
  };
  if (parse_number(unit_in(0)) || parse_number(unit_in(1)) || !(is_unit(0) || is_unit(1))) return false;
  for (std::size_t column = 0; column < number_columns.size(); ++column)
    set_unit(header, column, unit_in(column), file_name, row.line);
  return true;
}

}  // namespace slipcheck
