#pragma once

// From trial records to the result that reports are made of.

#include <span>

#include "properties/result/record.hpp"
#include "properties/trial/trial_record.hpp"

namespace slipcheck {

// A result with no trials yet.
Result result_for(const Law& law, const std::string& engine);

Tally tally_of(const Law& law, std::span<const TrialRecord> records, const Judging& judging);

// A failing trial, with the case file that replays it.
Example example_of(const Law& law, const TrialRecord& record, const Judging& judging);

}  // namespace slipcheck
