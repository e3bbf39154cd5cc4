#pragma once

// Planted faults: engines that are the float solver but for one realistic mistake each.

#include <string>
#include <vector>

#include "slipcheck/engine.hpp"

namespace slipcheck {

struct Mutant {
  std::string name;
  std::string about;
  EngineFactory make;
};

const std::vector<Mutant>& all_mutants();

// Throws InputError, with a suggestion, for an unknown name.
const Mutant& find_mutant(const std::string& name);

// The float solver with the faults of one mutant, or of several: "creep+adhesion". Throws InputError as
// above.
EngineFactory mutant_engine(const std::string& names);

}  // namespace slipcheck
