#pragma once

// From the words of a command line to laws, cases and settings.

#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "properties/trial/settings.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {

// Those named, or else all, in the registry's order.
std::vector<const Law*> select_laws(const std::vector<std::string>& names);

// A case file, or else the built-in case of that name. Prints the case's warnings. Only every `every`th
// frame of its trajectory needs to fit in memory.
Case select_case(const std::string& path, int every = 1);

// Those named, or else the profile's, or else the float solver.
std::vector<std::string> engines_of(const JudgeOptions& options);

// Throws an error of the engine's SPEC, at its line of the profile if it came from there.
[[noreturn]] void refuse_engine(const JudgeOptions& options, const InputError& error);

// With the default float solver as the control.
Settings settings_from(const TrialOptions& options);

// Sets the time limit of the built-in engines, and returns that of the others.
Patience apply_timeout(const Timeout& timeout);

}  // namespace slipcheck::cli
