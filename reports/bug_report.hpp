#pragma once

// Markdown for the engine's own bug tracker, whose readers do not know slipcheck.

#include <string>

#include "properties/result/record.hpp"

namespace slipcheck::reports {

// Of one group of a result's failures.
std::string bug_report(const Record& record, const Result& result, const Failure& failure);

// Of a finding. `result` is the law or case of its example.
std::string bug_report(const Record& record, const Result& result, const Finding& finding);

// The text of a case file to show. If that is too long, as with a large mesh, a comment that says so and
// names `file`, where it was saved.
std::string shown_case(const Case& saved, const std::string& file);

}  // namespace slipcheck::reports
