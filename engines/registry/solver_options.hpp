#pragma once

// The options of the engines `float` and `reference`.

#include "engines/transport/external.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck {

struct SolverSpec {
  ContactModel model;
  SolverOptions options;
};

// Keys are in lower case. Throws InputError for an unknown key or value, for an option that would have
// no effect, and for a combination that has no meaning.
SolverSpec parse_solver_options(const AdapterOptions& options, bool is_reference);

}  // namespace slipcheck
