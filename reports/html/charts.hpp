#pragma once

// What each chart of the page plots.

#include <optional>
#include <string>
#include <vector>

#include "reports/html/figures.hpp"
#include "reports/overview.hpp"

namespace slipcheck::reports {

// The key of an engine's curves, which gives it one colour throughout the page: its index in the record.
int key_of(const Record& record, const std::string& engine);

// Error over allowance against the input that drives it.
Chart driver_chart(const MatrixRow& law);

// The share of trials that stay within each error over allowance.
Chart distribution_chart(const MatrixRow& law);

// The measured value at the failing step, the expected value and the allowance. If the playback has the
// quantity over time, that too, and the reference's.
Chart failure_chart(const Result& result, int key, const Example& example, const Playback& playback);

// The engines that a study finds alike.
struct StudyGroup {
  std::vector<std::string> engines;
  std::vector<int> keys;              // one for each engine
  std::vector<const Study*> studies;  // one for each engine, all with the same finding
};
using StudyGroups = std::vector<StudyGroup>;

// The record's studies, by name.
std::vector<StudyGroups> studies_of(const Record& record);

// All groups in one chart, or only the one given.
Chart study_chart(const StudyGroups& groups, std::optional<std::size_t> only = {});

}  // namespace slipcheck::reports
