#pragma once

#include "properties/result/record.hpp"

namespace slipcheck::cli {

const char* version();

// The version, build, CPU, system and the present time.
RunInfo describe_machine();

}  // namespace slipcheck::cli
