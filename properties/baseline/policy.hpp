#pragma once

// A run's dealings with its baseline file: before the trials, and after them.

#include <string>
#include <vector>

#include "properties/baseline/baseline.hpp"

namespace slipcheck {

struct BaselineOptions {
  std::string file;      // empty for no baseline
  bool update = false;   // make the file accept this run; it need not exist yet
  bool ratchet = false;  // fail if the file allows failures that the engine no longer has
};

// Gives the record's engines and results, with or without their trials, what the file expects of them.
// Throws InputError if the file cannot be read, holds none of the record's engines, or is to be updated and
// cannot be written, so that a mistake shows before the work and not after it.
void apply_baseline(const BaselineOptions& options, Record& record);

// Updates the file if that was asked for, lists the changes in the record, and concludes the results against
// the updated file. Other runs may update it at the same time. `built_in_cases` is as for update_baseline.
void save_baseline(const BaselineOptions& options, const std::vector<std::string>& built_in_cases,
                   Record& record);

}  // namespace slipcheck
