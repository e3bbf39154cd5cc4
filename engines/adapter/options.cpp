#include "engines/adapter/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/text/text.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::adapter {

OptionValues read_arguments(std::span<char* const> arguments) {
  OptionValues given;
  for (const std::string_view argument : arguments) {
    const std::size_t equals = argument.find('=');
    if (equals == std::string_view::npos)
      throw InputError(fmt::format("expected key=value, not '{}'", argument));
    const std::string key = lower_case(trim(argument.substr(0, equals)));
    if (!given.emplace(key, lower_case(trim(argument.substr(equals + 1)))).second) {
      throw InputError(fmt::format("option '{}' is given twice", key));
    }
  }
  return given;
}

bool sets(const OptionValues& values, const std::string& key, const std::string& value) {
  const auto found = values.find(key);
  if (found == values.end()) return false;
  const std::optional<double> number = parse_number(value);
  return number ? number == parse_number(found->second) : value == found->second;
}

std::optional<std::string> Options::take(const std::string& key) {
  known_.push_back(key);
  auto entry = given_.extract(key);
  return entry ? std::optional(std::move(entry.mapped())) : std::nullopt;
}

std::optional<double> Options::take_number(const std::string& key, double least, double most, bool whole) {
  const std::optional<std::string> text = take(key);
  if (!text) return std::nullopt;
  const std::optional<double> value = parse_number(*text);
  if (value && *value >= least && *value <= most && (!whole || *value == std::floor(*value))) return value;
  throw InputError(fmt::format("{} must be a {}number from {} to {}, not '{}'", key, whole ? "whole " : "",
                               least, most, *text));
}

void Options::flag(const std::string& key, bool& value) {
  value = (value ? choice(key, {"on", "off"}) : choice(key, {"off", "on"})) == "on";
}

std::string Options::choice(const std::string& key, const std::vector<std::string>& words) {
  std::string word = take(key).value_or(words.front());
  if (std::ranges::find(words, word) != words.end()) return word;
  throw InputError(fmt::format("{} cannot be '{}'{}", key, word, suggest(word, words)));
}

void Options::refuse_unknown() const {
  if (given_.empty()) return;
  const std::string& key = given_.begin()->first;
  throw InputError(fmt::format("unknown option '{}'{}", key, suggest(key, known_)));
}

}  // namespace slipcheck::adapter
