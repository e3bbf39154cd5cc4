#pragma once

#include "slipcheck/law.hpp"

namespace slipcheck {

// In the order in which the gate runs them.
std::vector<Law> built_in_laws();

}  // namespace slipcheck
