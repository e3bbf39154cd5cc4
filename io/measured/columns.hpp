#pragma once

// The header of a file of measured motion: where it is, and what each column holds in which unit.

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "io/measured/csv.hpp"

namespace slipcheck {

// The columns of numbers: the time, and then a BodyState in the order of its members.
inline constexpr std::array<std::string_view, 14> number_columns{"time", "x",  "y",  "z",  "qw", "qx", "qy",
                                                                 "qz",   "vx", "vy", "vz", "wx", "wy", "wz"};
constexpr std::size_t first_velocity_column = 8;

struct NumberColumn {
  std::size_t field = 0;
  std::optional<double> unit;  // in SI units, if the file names one
};

struct Header {
  CsvRow row;
  char separator = ',';
  std::string_view rest;  // of the text, from the line after
  std::optional<std::size_t> trial, body;
  std::array<NumberColumn, number_columns.size()> numbers;
};

// The line, and the separator, that give the most column names. Titles and comments may stand above it.
// Throws InputError if a column is missing, is there twice or has an unknown unit.
Header find_header(std::string_view text, const std::string& file_name);

// If `row` holds units and no numbers, gives them to the columns and returns true.
bool take_units(const CsvRow& row, Header& header, const std::string& file_name);

}  // namespace slipcheck
