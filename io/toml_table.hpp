#pragma once

// A strict reader of TOML as people save and type it. Keys and keywords may be in any letter case, and
// numbers may be integers or quoted. Every failure is an InputError: "FILE:LINE: TABLE.KEY: cause".

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace slipcheck {

struct TomlComment {
  enum class Place {
    beside_value,  // at the end of a line that holds more
    under_value,   // on a line of its own, with no blank line since the last value or header
    apart,
  };
  int line = 0;
  Place place = Place::apart;
  std::string text;  // with its '#'
};

// Ask for keys in lower case. A getter refuses a missing key unless it is given a value for `absent`.
class TomlTable {
 public:
  // The top level of a file in any encoding that decode_text knows.
  static TomlTable parse(std::string_view bytes, const std::string& file_name);

  // Refuses a `format` key that is missing or above `newest`. Call it first: newer files have newer keys.
  void require_format(int newest) const;
  // Refuses every other key, with a suggestion. Call it on each table before reading from it.
  void allow_only(const std::vector<std::string>& known) const;

  bool has(std::string_view key) const;
  bool is_list(std::string_view key) const;
  std::size_t list_size(std::string_view key) const;  // 0 if it is no list
  // In file order; in lower case unless quoted.
  std::vector<std::string> keys() const;

  // Finite. Quoted, it may be a fraction.
  double number(std::string_view key) const;
  double number(std::string_view key, double absent) const;
  std::vector<double> numbers(std::string_view key, std::size_t count) const;
  // A list of lists of numbers, each `width` long, or of any length if that is 0.
  std::vector<std::vector<double>> rows(std::string_view key, std::size_t width = 0) const;
  std::string text(std::string_view key) const;
  std::string text(std::string_view key, const std::string& absent) const;
  std::vector<std::string> texts(std::string_view key, std::size_t count) const;
  std::vector<std::string> texts(std::string_view key) const;  // any number of them
  // The index in `words`, which are in lower case.
  std::size_t keyword(std::string_view key, const std::vector<std::string>& words) const;

  TomlTable table(std::string_view key) const;
  // Every [[key]], in file order; none if the key is absent.
  std::vector<TomlTable> tables(std::string_view key) const;

  // The line of a key's value, or of the table itself if `key` is empty.
  int line_of(std::string_view key) const;
  // Those of the whole file, which the parser drops.
  std::vector<TomlComment> comments() const;

  // "FILE:LINE: TABLE.KEY: remark", at the table's own line if `key` is empty or absent.
  std::string describe(std::string_view key, std::string_view remark) const;
  [[noreturn]] void refuse(std::string_view key, std::string_view cause) const;

 private:
  struct Source;
  explicit TomlTable(Source source);

  std::shared_ptr<const Source> source_;
};

// A TOML string, in its quotes, that reads back as `text`.
std::string toml_string(std::string_view text);

// The shortest TOML number that reads back to the same bits.
std::string toml_number(double value);

}  // namespace slipcheck
