#pragma once

// An engine SPEC: NAME[:key=value,...], mutant:NAME or exec:COMMAND.

#include <string>
#include <utility>
#include <vector>

#include "cli/commands.hpp"
#include "engines/external.hpp"
#include "properties/mutants/mutants.hpp"
#include "properties/studies/studies.hpp"

namespace slipcheck::cli {

// The factory, with the model and options if it is one of our solvers, or a way to set an option if it
// is an adapter.
using EngineChoice = StudySubject;

// Throws InputError for a SPEC that makes no sense, and EngineStartError for a program that does not greet.
EngineChoice choose_engine(const std::string& spec, const Patience& patience, const Invocation& invocation);

// Each name that a SPEC may start with, and a line about it.
std::vector<std::pair<std::string, std::string>> describe_engines(const Invocation& invocation);

// Throws InputError, with a suggestion, for an unknown name.
const Mutant& find_mutant(const std::string& name);

}  // namespace slipcheck::cli
