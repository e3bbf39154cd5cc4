#pragma once

// Scenes with numbers near the ends of single precision's range.

#include <optional>
#include <string>

#include "slipcheck/engine.hpp"

namespace slipcheck::solver {

// The unit in which the solver counts the scene's masses, in kg. It is 1 unless they are so far from that
// that the square of an impulse could leave the range, and then a power of four, which changes no digit.
double mass_unit_for(const Scene& scene);

// Says so if `end` is not finite and the scene's own numbers are extreme enough to explain it. In any other
// scene such a state is a fault, and must be seen as one.
std::optional<std::string> explain_overflow(const Scene& scene, const Frame& end);

}  // namespace slipcheck::solver
