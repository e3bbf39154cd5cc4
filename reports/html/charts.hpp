#pragma once

// What each chart of the page plots.

#include <optional>
#include <string>
#include <vector>

#include "reports/html/figures.hpp"
#include "reports/overview.hpp"

namespace slipcheck::reports {

// Error over allowance against the input that drives it. A curve's key is its engine's index.
Chart driver_chart(const MatrixRow& law);

// The share of trials that stay within each error over allowance. The keys are as above.
Chart distribution_chart(const MatrixRow& law);

// The measured quantity over time, beside the reference's. Nothing if the failure has no frames.
std::optional<Chart> history_chart(const Result& result, const Failure& failure);

// The engines that a study finds alike.
struct StudyGroup {
  std::vector<std::string> engines;
  std::vector<const Study*> studies;  // one for each engine, all with the same finding
};
using StudyGroups = std::vector<StudyGroup>;

// The record's studies, by name.
std::vector<StudyGroups> studies_of(const Record& record);

// All groups in one chart, or only the one given. A curve's key is its group's index.
Chart study_chart(const StudyGroups& groups, std::optional<std::size_t> only = {});

}  // namespace slipcheck::reports
