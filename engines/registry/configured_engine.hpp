#pragma once

#include <functional>
#include <optional>
#include <string>

#include "slipcheck/simulation.hpp"

namespace slipcheck {

// What a SPEC stands for: a way to make the engine, and what is known of its settings.
struct ConfiguredEngine {
  EngineFactory make;
  std::optional<ContactModel> model;     // of the float solver or the reference
  std::optional<SolverOptions> options;  // of the float solver
  // Optional, for other engines: the same one with an option set. It throws InputError if it has none
  // of that name.
  std::function<EngineFactory(const std::string& key, const std::string& value)> with_option;
};

}  // namespace slipcheck
