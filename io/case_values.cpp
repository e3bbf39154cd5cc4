#include "io/case_values.hpp"

#include <fmt/format.h>

#include "io/case_rules.hpp"
#include "scene/limits.hpp"

namespace slipcheck {

double read_positive(const TomlTable& table, std::string_view key) {
  const double value = table.number(key);
  if (value <= 0) table.refuse(key, fmt::format("expected a positive number, found {}", value));
  return value;
}

Vec3 read_vector(const TomlTable& table, std::string_view key) {
  const std::vector<double> parts = table.numbers(key, 3);
  return {parts[0], parts[1], parts[2]};
}

Vec3 read_vector(const TomlTable& table, std::string_view key, const Vec3& absent) {
  return table.has(key) ? read_vector(table, key) : absent;
}

Quat read_orientation(const TomlTable& table, Warnings& warnings) {
  if (!table.has("orientation")) return {};
  const std::vector<double> parts = table.numbers("orientation", 4);
  const Quat typed{parts[0], parts[1], parts[2], parts[3]};
  const double length = length_of(typed);
  if (length < limits::smallest_positive || length > limits::largest_number) {
    table.refuse("orientation", fmt::format("expected a unit quaternion [w, x, y, z], found {}",
                                            length < 1 ? "a zero quaternion" : "a huge one"));
  }
  if (!is_nearly_unit(typed)) {
    warnings.push_back(table.describe(
        "orientation",
        fmt::format("the quaternion [w, x, y, z] has length {:.3g}, and was normalised", length)));
  }
  return orientation_from(typed);
}

}  // namespace slipcheck
