#include "cli/output.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <exception>

#include "cli/console.hpp"
#include "properties/gate/cases.hpp"
#include "properties/result/folder.hpp"
#include "properties/result/json.hpp"
#include "properties/result/verdict.hpp"
#include "reports/reports.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {
namespace {

namespace fs = std::filesystem;

fs::path default_folder() {
  return access(".", W_OK) == 0 ? fs::path(".")
                                : fs::temp_directory_path() / fmt::format("slipcheck-{}", getpid());
}

void require_apart_from_reports(const fs::path& baseline, const fs::path& folder) {
  std::vector<const char*> names{results_file};
  for (const OwnFile& report : report_files()) names.push_back(report.name);
  std::error_code unknown;
  for (const char* name : names) {
    if (fs::weakly_canonical(fs::absolute(folder / name), unknown) ==
            fs::weakly_canonical(fs::absolute(baseline), unknown) &&
        !unknown)
      throw InputError(baseline.string() + ": --out would overwrite this baseline; give it another name");
  }
}

std::vector<std::string> names_of_built_in_cases() {
  std::vector<std::string> names;
  for (const Case& built_in : built_in_cases()) names.push_back(built_in.name);
  return names;
}

}  // namespace

Output::Output(OutputOptions options, Record& record, std::vector<std::string> inputs)
    : options_(std::move(options)),
      inputs_(std::move(inputs)),
      folder_(has_reports() ? fs::path(options_.out) : default_folder()) {
  if (has_reports() && !options_.baseline.file.empty())
    require_apart_from_reports(options_.baseline.file, folder_);
  apply_baseline(options_.baseline, record);
  if (!options_.compare.empty()) earlier_ = {options_.compare, load_results(options_.compare)};
  if (has_reports()) out_.emplace(folder_, report_files());
}

void Output::save(const Record& record) const {
  if (!out_) {
    // Only what the terminal refers to and what does not exist already.
    const bool shows_results = !record.sweep || options_.details;
    for (const Result& result : record.results) {
      if (shows_results && result.kind == Kind::law && shows_scenes(result)) save_scenes(result, folder_);
    }
    for (const Finding& finding : record.findings) {
      if (!finding.example_is_case) save_example(finding, folder_);
    }
    return;
  }
  for (const std::string& line : out_->rescue_edits(record)) warn(line);
  for (const Result& result : record.results) save_scenes(result, folder_);
  for (const Finding& finding : record.findings) save_example(finding, folder_);
  write_reports(record, format_results(record), folder_);
  out_->clear_stale_scenes(record, inputs_);
}

int Output::finish(Record& record, const std::string& instead) const {
  // Files come first, in case standard output is a closed pipe. But one that cannot be written must not cost
  // the others, nor hide the results.
  std::exception_ptr unsaved;
  const auto attempt = [&](const std::function<void()>& write) {
    try {
      write();
    } catch (const InputError&) {
      if (!unsaved) unsaved = std::current_exception();
    }
  };
  complete_findings(record);
  if (options_.baseline.update)
    attempt([&] { save_baseline(options_.baseline, names_of_built_in_cases(), record); });
  if (earlier_) compare_with(record, *earlier_);
  attempt([&] { save(record); });
  TerminalStyle style = style_of(stdout);
  style.details = options_.details;
  print(instead.empty() ? terminal_summary(record, style, folder_) : instead);
  if (unsaved) std::rethrow_exception(unsaved);
  if (was_interrupted(record)) warn("interrupted; the results are those of the trials that had finished");
  return exit_status(record);
}

}  // namespace slipcheck::cli
