#pragma once

// The accuracy studies: fixed experiments that describe an engine. docs/reports.md lists them.

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "properties/result/study.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck {

struct StudySubject {
  EngineFactory make;
  std::optional<ContactModel> model;     // of the float solver or the reference
  std::optional<SolverOptions> options;  // of the float solver
  // Optional, for other engines: the same one with an option set. It throws InputError if it has none
  // of that name.
  std::function<EngineFactory(const std::string& key, const std::string& value)> with_option;
};

// The studies that apply to the subject. One whose scenes it could not run says why and has no series.
// They end early if the engine fails, or once `stop` is true.
std::vector<Study> run_studies(const StudySubject& subject, const std::atomic<bool>* stop = nullptr);

}  // namespace slipcheck
