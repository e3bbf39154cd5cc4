#pragma once

#include "properties/result/record.hpp"

namespace slipcheck::cli {

const char* version();

// Those that this process may run on, which under a job scheduler are fewer than the machine has.
int usable_cores();

// The version, build, CPU, system and the present time.
RunInfo describe_machine();

}  // namespace slipcheck::cli
