#pragma once

#include <string>
#include <vector>

#include "properties/baseline/baseline.hpp"

namespace slipcheck {

// Makes `baseline` accept the run. The results must have been concluded against it. Results that did not
// finish or met an error change nothing, and nor do other engines' parts. `built_in_cases` are the names of
// those that the whole gate runs. Returns a line for each thing that it changed, or kept for lack of
// evidence.
std::vector<std::string> update_baseline(Baseline& baseline, const Record& record,
                                         const std::vector<std::string>& built_in_cases);

}  // namespace slipcheck
