#pragma once

// What `check`, `diff`, `fuzz` and `report` do with a record: save it and print it.

#include <filesystem>
#include <optional>

#include "cli/commands.hpp"
#include "properties/result/merge.hpp"
#include "properties/result/out_folder.hpp"

namespace slipcheck::cli {

class Output {
 public:
  // Applies the baseline to `record`, reads the earlier run and takes the folder now, so that a mistake shows
  // before the work and not after it. `inputs` are the case files of the run.
  Output(OutputOptions options, Record& record, std::vector<std::string> inputs = {});

  // Where scenes are saved: --out, or else the working folder, or else, if that is read-only, a temporary
  // one.
  const std::filesystem::path& folder() const { return folder_; }
  bool has_reports() const { return !options_.out.empty(); }

  // Writes and prints everything, and returns the exit status. `instead` is printed in place of the summary.
  int finish(Record& record, const std::string& instead = "") const;

 private:
  void save(const Record& record) const;

  OutputOptions options_;
  std::vector<std::string> inputs_;
  std::filesystem::path folder_;
  std::optional<FolderRecord> earlier_;
  std::optional<OutFolder> out_;
};

}  // namespace slipcheck::cli
