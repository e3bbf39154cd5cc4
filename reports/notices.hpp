#pragma once

// What a run has to say about its engines and its baseline as a whole. The text is raw, as in wording.hpp.

#include <string>
#include <vector>

#include "properties/result/record.hpp"

namespace slipcheck::reports {

// A titled list.
struct Notice {
  std::string title;
  std::vector<std::string> lines;
};

// Those that have a line: too little judged, what is not yet gated, how the baseline was used and updated.
std::vector<Notice> notices_of(const Record& record);

}  // namespace slipcheck::reports
