#include "io/text/numbers.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "io/text/text.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

std::optional<std::uint64_t> parse_whole(std::string_view text) {
  std::uint64_t value = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  if (parsed.ec == std::errc() && parsed.ptr == text.data() + text.size()) return value;
  constexpr double exact_below = 0x1p53;
  const double real = parse_number(text).value_or(-1);
  if (real >= 0 && real < exact_below && real == std::floor(real)) return static_cast<std::uint64_t>(real);
  return std::nullopt;
}

}  // namespace

std::uint64_t whole_number(const std::string& what, const std::string& text, std::uint64_t least,
                           std::uint64_t most) {
  const auto value = parse_whole(text);
  if (value && *value >= least && *value <= most) return *value;
  throw InputError(fmt::format("{}: expected a whole number from {} to {}, found '{}'", what, least, most,
                               printable(text)));
}

double real_number(const std::string& what, const std::string& text, double least, double most) {
  const auto value = parse_number(text);
  if (value && *value >= least && *value <= most) return *value;
  throw InputError(
      fmt::format("{}: expected a number from {:g} to {:g}, found '{}'", what, least, most, printable(text)));
}

}  // namespace slipcheck
