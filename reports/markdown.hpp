#pragma once

#include <string>

#include "properties/result/record.hpp"

namespace slipcheck::reports {

// One failure as Markdown for the engine's own bug tracker, whose readers do not know slipcheck.
std::string bug_report(const Record& record, const Result& result, const Failure& failure);

}  // namespace slipcheck::reports
