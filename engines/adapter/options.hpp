#pragma once

// An adapter's key=value arguments. Everything here throws InputError for bad usage.

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace slipcheck::adapter {

class Options {
 public:
  explicit Options(std::span<char* const> arguments);

  // Each leaves `value`, which holds the default, alone if the option is absent.
  template <class Number>
  void number(const std::string& key, Number& value, double least, double most) {
    if (const auto given = take_number(key, least, most, std::is_integral_v<Number>)) {
      value = static_cast<Number>(*given);
    }
  }
  void flag(const std::string& key, bool& value);  // on or off

  // The first word is the default.
  std::string choice(const std::string& key, const std::vector<std::string>& words);

  // Call it after asking for every option.
  void refuse_unknown() const;

 private:
  std::optional<std::string> take(const std::string& key);
  std::optional<double> take_number(const std::string& key, double least, double most, bool whole);

  std::map<std::string, std::string> given_;
  std::vector<std::string> known_;
};

}  // namespace slipcheck::adapter
