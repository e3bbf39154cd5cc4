#pragma once

// The kinds of value that several tables of a case file hold.

#include <string>
#include <string_view>
#include <vector>

#include "io/toml_table.hpp"
#include "slipcheck/math.hpp"

namespace slipcheck {

using Warnings = std::vector<std::string>;

double read_positive(const TomlTable& table, std::string_view key);

Vec3 read_vector(const TomlTable& table, std::string_view key);
Vec3 read_vector(const TomlTable& table, std::string_view key, const Vec3& absent);

// The table's `orientation` as a unit quaternion, or no rotation if it has none.
Quat read_orientation(const TomlTable& table, Warnings& warnings);

}  // namespace slipcheck
