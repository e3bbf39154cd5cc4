#pragma once

// From the rows of a file of measured motion to numbers in SI units, one row at a time.

#include <optional>
#include <string>
#include <string_view>

#include "io/measured/columns.hpp"
#include "slipcheck/scene.hpp"

namespace slipcheck {

struct MeasuredRecord {
  std::size_t line = 0;
  std::string trial, body;  // empty if the file has no such column
  double time = 0;          // s, on the file's clock
  BodyState state;
  std::string_view empty_velocity;  // the first such column that was left empty, if any
};

class RecordReader {
 public:
  // `text` must outlive the reader.
  RecordReader(std::string_view text, const std::string& file_name);

  const Header& header() const { return header_; }

  // Skips comments, units and repeats of the header. Nothing at the end.
  std::optional<MeasuredRecord> next();

 private:
  bool is_comment() const;
  void check_width() const;
  std::string name_in(const std::optional<std::size_t>& field, const char* column) const;
  double number_in(std::size_t column);
  void note_decimal_mark(char mark, std::size_t column);
  MeasuredRecord record();
  [[noreturn]] void refuse(const std::string& cause) const;

  std::string file_name_;
  Header header_;
  CsvReader rows_;
  CsvRow row_;
  std::size_t least_width_ = 0;  // reaches the last column that we read
  bool has_data_ = false;
  char decimal_mark_ = 0;  // that of the first number to have one
  std::size_t decimal_mark_line_ = 0;
};

}  // namespace slipcheck
