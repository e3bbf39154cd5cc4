#pragma once

// Reads the shape of a [[body]], with its sizes, geometry and parts.

#include <string>
#include <vector>

#include "io/case_values.hpp"
#include "slipcheck/scene.hpp"

namespace slipcheck {

// `shape`, and the keys of every shape.
std::vector<std::string> shape_keys();

// Leaves it to find_fault whether the geometry makes sense.
void read_shape(const TomlTable& table, Body& body, Warnings& warnings);

}  // namespace slipcheck
