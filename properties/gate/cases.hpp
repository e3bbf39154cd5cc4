#pragma once

// Case files as things to judge.

#include <filesystem>
#include <vector>

#include "properties/findings/failing_trials.hpp"
#include "properties/trial/settings.hpp"

namespace slipcheck {

// Those of cases/, which are compiled into the program, by name.
std::vector<Case> built_in_cases();

// Reads a case, and throws InputError also if it cannot be run or its [law] names an unknown law or
// parameter. `every` is as in RunOptions.
Case load_case(const std::filesystem::path& file, int every = 1);

// Every .toml file under `folder`, in a fixed order, but for those in hidden folders and in folders
// named "baselines".
std::vector<std::filesystem::path> case_files_in(const std::filesystem::path& folder);

// A result with no trials yet.
Result result_for(const Case& checked, const std::string& engine);

// Judges the case's expectations as one trial, and its law as another, into a result with no trials yet.
// Returns those of the two that fail. An engine without planes gets the case on box floors.
std::vector<FailingTrial> check_case(const Case& written, Result& result, EngineInstance& instance,
                                     const Settings& settings);

}  // namespace slipcheck
