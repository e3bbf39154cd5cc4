#include "io/measured/csv.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "io/text/text.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

struct RowInProgress {
  std::vector<std::string>& fields;
  bool ended = false;
};

void on_field(void* bytes, std::size_t size, void* context) {
  std::vector<std::string>& fields = static_cast<RowInProgress*>(context)->fields;
  if (fields.size() <= most_csv_fields) fields.emplace_back(trim({static_cast<const char*>(bytes), size}));
}

void on_row_end(int /*character*/, void* context) { static_cast<RowInProgress*>(context)->ended = true; }

}  // namespace

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

void refuse_line(const std::string& file_name, std::size_t line, const std::string& cause) {
  throw InputError(fmt::format("{}:{}: {}", file_name, line, cause));
}

CsvReader::CsvReader(std::string_view text, char separator, std::string file_name, std::size_t first_line)
    : rest_(text), file_name_(std::move(file_name)), line_(first_line), parser_(new csv_parser) {
  csv_init(parser_.get(), CSV_REPALL_NL);
  csv_set_delim(parser_.get(), static_cast<unsigned char>(separator));
  // Its buffer grows by this much at a time, which after a stray quote may be up to the whole file.
  csv_set_blk_size(parser_.get(), std::max<std::size_t>(256, text.size() / 16));
}

CsvReader::~CsvReader() { csv_free(parser_.get()); }

bool CsvReader::next(CsvRow& row) {
  const auto has_text = [](const std::string& field) { return !field.empty(); };
  while (!rest_.empty()) {
    read_row(row);
    if (row.fields.size() > most_csv_fields)
      refuse_line(file_name_, row.line, fmt::format("too many columns; the limit is {}", most_csv_fields));
    if (std::ranges::any_of(row.fields, has_text)) return true;
  }
  return false;
}

void CsvReader::read_row(CsvRow& row) {
  row.line = line_;
  row.fields.clear();
  RowInProgress progress{row.fields};
  const bool may_be_prose = rest_.starts_with('#');
  while (!progress.ended) {
    if (rest_.empty()) refuse_line(file_name_, row.line, "a quote opens in this row and is never closed");
    ++line_;
    for (const std::string_view part : {take_line(rest_), std::string_view("\n")}) {
      if (csv_parse(parser_.get(), part.data(), part.size(), on_field, on_row_end, &progress) != part.size())
        throw std::bad_alloc();
    }
    if (may_be_prose) csv_fini(parser_.get(), on_field, on_row_end, &progress);
  }
}

}  // namespace slipcheck
