#pragma once

// What every report, results.json and a baseline's reasons say of a finding.

#include <string>
#include <vector>

#include "properties/result/finding.hpp"

namespace slipcheck {

// Two digits, which is all that a histogram's quantile has, and no exponent where people would write none.
std::string two_digits(double value);

// Such as "3.1 %", "0.4 mm" and "0.012 m/s".
std::string percent_text(double share);
std::string length_text(double metres);
std::string speed_text(double speed);

// "typically 3 %, up to 39 %", and the same in mm or m/s if a fair part of its trials have that.
std::vector<std::string> size_spans(const Finding& finding);

// All of those in one line, which may be empty.
std::string size_text(const Finding& finding);

// Only the first.
std::string short_size_text(const Finding& finding);

// The experiments that showed its mechanism, or that none did. Empty if it has only a cure.
std::string cause_text(const Finding& finding);

// "erp=0: 31 of the 32 trials that were run again with it pass". Empty without a cure.
std::string cure_text(const Finding& finding);

// The traits that nearly all of its scenes have, and that chance does not account for: "a capsule".
std::vector<std::string> conditions_of(const Finding& finding);

}  // namespace slipcheck
