#pragma once

// What `check`, `fuzz` and `report` do with a record: hold it against a baseline and an earlier run,
// save it and print it.

#include <filesystem>
#include <optional>

#include "cli/commands.hpp"
#include "properties/result/merge.hpp"
#include "properties/run/baseline.hpp"

namespace slipcheck::cli {

class Output {
 public:
  // Reads the files and tries the folder now, so that a mistake shows before the work and not after it.
  explicit Output(OutputOptions options);

  // Where scenes are saved: --out, or else the working folder, or else, if that is read-only, a temporary
  // one.
  const std::filesystem::path& folder() const { return folder_; }
  bool has_reports() const { return !options_.out.empty(); }

  // Gives `result` its entry of the baseline, after fitting that to it if asked to. `record` holds its
  // engine and its run.
  void consult_baseline(const Record& record, Result& result);

  // The same for every result, with new verdicts.
  void apply_baseline(Record& record);

  // Writes and prints everything, and returns the exit status.
  int finish(Record& record) const;

 private:
  void save(const Record& record) const;

  OutputOptions options_;
  std::filesystem::path folder_;
  Baseline baseline_;
  std::optional<FolderRecord> earlier_;
};

}  // namespace slipcheck::cli
