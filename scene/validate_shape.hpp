#pragma once

#include <cstddef>

#include "scene/inspector.hpp"

namespace slipcheck {

// The sizes and the geometry of one body, and whether its shape can have its motion.
void check_shape(Inspector& check, const Body& body);

// The body's share of limits::geometry_numbers.
std::size_t count_geometry_numbers(const Body& body);

}  // namespace slipcheck
