#pragma once

// What `check`, `fuzz` and `report` do with a record: save it and print it.

#include <filesystem>
#include <optional>

#include "cli/commands.hpp"
#include "properties/baseline/policy.hpp"
#include "properties/result/merge.hpp"

namespace slipcheck::cli {

class Output {
 public:
  // Reads the files and tries the folder now, so that a mistake shows before the work and not after it.
  Output(OutputOptions options, const Record& record);

  // Where scenes are saved: --out, or else the working folder, or else, if that is read-only, a temporary
  // one.
  const std::filesystem::path& folder() const { return folder_; }
  bool has_reports() const { return !options_.out.empty(); }

  BaselinePolicy& baseline() { return baseline_; }

  // Writes and prints everything, and returns the exit status.
  int finish(Record& record) const;

 private:
  void save(const Record& record) const;

  OutputOptions options_;
  std::filesystem::path folder_;
  BaselinePolicy baseline_;
  std::optional<FolderRecord> earlier_;
};

}  // namespace slipcheck::cli
