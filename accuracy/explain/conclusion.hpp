#pragma once

#include <array>
#include <optional>
#include <string>

#include "accuracy/explain/budget.hpp"

namespace slipcheck {

struct Share {
  const char* key;    // in JSON and in the table's heading
  const char* cause;  // in a sentence
  std::optional<double> ErrorBudget::*member;
};

// From the engine's value towards the right one; the last is whatever could not be separated.
inline constexpr std::array shares{Share{"rounding", "rounding", &ErrorBudget::rounding},
                                   Share{"iteration", "unconverged iteration", &ErrorBudget::iteration},
                                   Share{"model", "the contact model", &ErrorBudget::model},
                                   Share{"time_step", "the time step", &ErrorBudget::time_step},
                                   Share{"unseparated", "the engine itself", &ErrorBudget::unseparated}};

// One line: how far off the measure is, and mostly why.
std::string conclude(const ErrorBudget& budget);

}  // namespace slipcheck
