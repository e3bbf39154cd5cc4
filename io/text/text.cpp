#include "io/text/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace slipcheck {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::optional<double> parse_decimal(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const std::from_chars_result result = std::from_chars(text.data(), text.data() + text.size(), value);
  if (result.ec != std::errc() || result.ptr != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

std::optional<double> parse_number(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) return parse_decimal(text);
  const std::optional<double> above = parse_decimal(text.substr(0, slash));
  const std::optional<double> below = parse_decimal(text.substr(slash + 1));
  if (!above || !below || *below == 0) return std::nullopt;
  return *above / *below;
}

std::string suggest(std::string_view typed, const std::vector<std::string>& known) {
  constexpr std::size_t longest_compared = 80;
  constexpr std::size_t most_listed = 40;
  const std::string word = lower_case(typed.substr(0, longest_compared));
  const std::string* closest = nullptr;
  std::size_t least = std::max<std::size_t>(2, word.size() / 3) + 1;
  for (const std::string& candidate : known) {
    const std::string other = lower_case(std::string_view(candidate).substr(0, longest_compared));
    const bool abbreviates = word.size() >= 4 && other.starts_with(word);
    const std::size_t distance = std::min(edit_distance(word, other), abbreviates ? 2 : least);
    if (distance < least && distance < std::max(word.size(), other.size())) {
      least = distance;
      closest = &candidate;
    }
  }
  if (closest != nullptr) return fmt::format("; did you mean '{}'?", printable(*closest));
  if (known.empty() || known.size() > most_listed) return "";
  constexpr std::size_t longest_list = 1000;
  return printable(fmt::format("; expected one of: {}", fmt::join(known, ", ")), longest_list);
}

}  // namespace slipcheck
