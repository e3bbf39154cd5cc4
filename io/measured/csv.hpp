#pragma once

// Rows of fields from decoded text. libcsv does the splitting and the quotes.

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace slipcheck {

constexpr std::size_t most_csv_fields = 10'000;  // in a row

struct CsvRow {
  std::size_t line = 0;             // where it starts, from 1
  std::vector<std::string> fields;  // without quotes and the spaces around them
};

// Removes the first line from `text`, and returns it without its line feed.
std::string_view take_line(std::string_view& text);

// Throws InputError as "FILE:LINE: CAUSE".
[[noreturn]] void refuse_line(const std::string& file_name, std::size_t line, const std::string& cause);

class CsvReader {
 public:
  // `text` must outlive the reader. It starts at `first_line` of the file.
  CsvReader(std::string_view text, char separator, std::string file_name, std::size_t first_line);
  ~CsvReader();

  // The next row that has anything in it; false at the end. A row with a quote that is never closed, or with
  // too many fields, is refused. One that starts with '#' may be prose, and so ends with its line.
  bool next(CsvRow& row);

 private:
  void read_row(CsvRow& row);

  std::string_view rest_;
  std::string file_name_;
  std::size_t line_;
  std::unique_ptr<csv_parser> parser_;
};

}  // namespace slipcheck
