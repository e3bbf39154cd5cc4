#pragma once

// How the results of one run are held against a baseline file, and how they update it.

#include <string>
#include <vector>

#include "properties/baseline/baseline.hpp"

namespace slipcheck {

struct BaselineOptions {
  std::string file;     // empty for no baseline
  bool update = false;  // fit the entries to this run's failures; the file need not exist yet
};

class BaselinePolicy {
 public:
  // Reads the file now, so that a mistake shows before the work and not after it. `record` needs only its
  // runs and engines. Throws InputError.
  BaselinePolicy(BaselineOptions options, const Record& record);

  // Gives a result whose trials are done its entry, first fitted to it if the file is being updated, and
  // the verdict that follows. Without a file, both do nothing.
  void apply(Result& result);
  void apply(Record& record);

  // Writes an updated file, unless `record` was interrupted. Returns a line for the user, or none.
  std::string save(const Record& record) const;

 private:
  std::string engine_name_for(const Result& result) const;

  BaselineOptions options_;
  Baseline baseline_;
  std::vector<RunInfo> runs_;
  std::vector<EngineRecord> engines_;
};

}  // namespace slipcheck
