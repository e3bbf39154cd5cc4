#include "io/measured/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "io/text/text.hpp"
#include "scene/limits.hpp"
#include "scene/validate.hpp"

namespace slipcheck {
namespace {

// q and -q are one rotation, and so are their multiples. One that is a unit to single precision keeps its
// bits, so that an engine can start again from exactly what it printed.
Quat canonical(Quat q) {
  if (std::abs(length_of(q) - 1) > 2 * std::numeric_limits<float>::epsilon()) q = normalized(q);
  return q.w < 0 ? Quat{-q.w, -q.x, -q.y, -q.z} : q;
}

// A spreadsheet may show the trial 3 as 3.00 in some rows only.
std::string without_zero_decimals(const std::string& name) {
  const std::size_t mark = name.find_first_not_of("0123456789");
  const bool is_whole = mark > 0 && mark < name.size() - 1 && (name[mark] == '.' || name[mark] == ',') &&
                        name.find_first_not_of('0', mark + 1) == std::string::npos;
  return is_whole ? name.substr(0, mark) : name;
}

}  // namespace

RecordReader::RecordReader(std::string_view text, const std::string& file_name)
    : file_name_(file_name),
      header_(find_header(text, file_name)),
      rows_(header_.rest, header_.separator, file_name, header_.row.line + 1),
      least_width_(1 + std::max({header_.trial.value_or(0), header_.body.value_or(0),
                                 std::ranges::max(header_.numbers, {}, &NumberColumn::field).field})) {}

std::optional<MeasuredRecord> RecordReader::next() {
  while (rows_.next(row_)) {
    if (is_comment() || row_.fields == header_.row.fields) continue;
    if (!has_data_ && take_units(row_, header_, file_name_)) continue;
    has_data_ = true;
    return record();
  }
  return std::nullopt;
}

// A whole row that starts with a name such as "#1" is data.
bool RecordReader::is_comment() const {
  const std::string& start = row_.fields.front();
  if (start.starts_with("```")) return true;  // the fence of text that was copied from Markdown
  if (!start.starts_with('#')) return false;
  const bool starts_with_name = header_.trial == 0U || header_.body == 0U;
  return !starts_with_name || start == "#" || start.starts_with("# ") || row_.fields.size() < least_width_;
}

void RecordReader::check_width() const {
  const auto filled_width = [](const CsvRow& row) {
    std::size_t width = row.fields.size();
    while (row.fields[width - 1].empty()) --width;
    return width;
  };
  const bool too_wide = filled_width(row_) > header_.row.fields.size();
  if (!too_wide && row_.fields.size() >= least_width_) return;
  const bool may_be_split = too_wide && header_.separator == ',';
  refuse(fmt::format("this row has {} fields, and the header has {}{}", row_.fields.size(),
                     filled_width(header_.row),
                     may_be_split ? "; decimal commas need quotes, or semicolons between the fields" : ""));
}

std::string RecordReader::name_in(const std::optional<std::size_t>& field, const char* column) const {
  if (!field) return "";
  if (row_.fields[*field].empty()) refuse(fmt::format("{}: expected a name, found an empty cell", column));
  return row_.fields[*field];
}

// Beside 0.5, the text 1,234 may as well be a thousand as a fraction. So a file has one kind of mark.
void RecordReader::note_decimal_mark(char mark, std::size_t column) {
  if (decimal_mark_ == 0) {
    decimal_mark_ = mark;
    decimal_mark_line_ = row_.line;
  }
  if (mark == decimal_mark_) return;
  refuse(
      fmt::format("{}: '{}' has a '{}', and line {} has the decimal mark '{}'; use one decimal mark, and no "
                  "thousands separator",
                  number_columns.at(column), printable(row_.fields[header_.numbers.at(column).field]), mark,
                  decimal_mark_line_, decimal_mark_));
}

double RecordReader::number_in(std::size_t column) {
  const auto& [field, unit] = header_.numbers.at(column);
  const std::string& typed = row_.fields[field];
  std::string text = typed;
  constexpr std::string_view typographic_minus = "\u2212";
  if (text.starts_with(typographic_minus)) text.replace(0, typographic_minus.size(), "-");
  std::ranges::replace(text, ',', '.');
  const std::optional<double> value = parse_number(text);
  if (!value || !std::isfinite(*value)) {
    refuse(fmt::format("{}: expected a finite number, found {}", number_columns.at(column),
                       typed.empty() ? "an empty cell" : "'" + printable(typed) + "'"));
  }
  if (std::abs(*value) > limits::largest_number) {
    refuse(fmt::format("{}: {} is past the limit of {}", number_columns.at(column), *value,
                       limits::largest_number));
  }
  if (const std::size_t mark = typed.find_first_of(".,"); mark != std::string::npos)
    note_decimal_mark(typed[mark], column);
  return *value * unit.value_or(1);
}

MeasuredRecord RecordReader::record() {
  check_width();
  MeasuredRecord read{.line = row_.line,
                      .trial = without_zero_decimals(name_in(header_.trial, "trial")),
                      .body = name_in(header_.body, "body")};
  std::array<double, number_columns.size()> values{};
  for (std::size_t column = 0; column < values.size(); ++column) {
    if (column < first_velocity_column || !row_.fields[header_.numbers[column].field].empty()) {
      values[column] = number_in(column);
    } else if (read.empty_velocity.empty()) {
      read.empty_velocity = number_columns[column];
    }
  }
  const auto [time, x, y, z, qw, qx, qy, qz, vx, vy, vz, wx, wy, wz] = values;
  constexpr double shortest_quaternion = 1e-6;  // below it, six decimals hold no direction
  if (length_of({qw, qx, qy, qz}) < shortest_quaternion)
    refuse("the quaternion qw,qx,qy,qz is zero, which is no orientation; 1,0,0,0 is no turn");
  read.time = time;
  read.state = {{x, y, z}, canonical({qw, qx, qy, qz}), {vx, vy, vz}, {wx, wy, wz}};
  return read;
}

void RecordReader::refuse(const std::string& cause) const { refuse_line(file_name_, row_.line, cause); }

}  // namespace slipcheck
