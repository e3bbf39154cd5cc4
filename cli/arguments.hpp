#pragma once

#include <functional>

#include "cli/commands.hpp"

namespace slipcheck::cli {

using Command = std::function<int(const Invocation& invocation)>;

// What the words of a command line ask for, which may be to print help. Throws InputError for bad usage.
Command parse_arguments(int argc, const char* const* argv);

}  // namespace slipcheck::cli
