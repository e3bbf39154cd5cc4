#include "cli/output.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/console.hpp"
#include "properties/result/folder.hpp"
#include "properties/result/json.hpp"
#include "reports/reports.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {
namespace {

namespace fs = std::filesystem;

void require_writable(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error)
    throw InputError(fmt::format("{}: cannot write to the folder: {}", folder.string(), error.message()));
}

fs::path default_folder() {
  return access(".", W_OK) == 0 ? fs::path(".")
                                : fs::temp_directory_path() / fmt::format("slipcheck-{}", getpid());
}

}  // namespace

Output::Output(OutputOptions options, const Record& record)
    : options_(std::move(options)),
      folder_(has_reports() ? fs::path(options_.out) : default_folder()),
      baseline_({options_.baseline, options_.update_baseline}, record) {
  if (!options_.compare.empty()) earlier_ = {options_.compare, load_results(options_.compare)};
  if (has_reports()) require_writable(folder_);
}

void Output::save(const Record& record) const {
  for (const Result& result : record.results) {
    // Without --out, only what the terminal refers to and what does not exist already.
    const bool is_news =
        result.kind == Kind::law && (result.verdict == Verdict::fail || result.verdict == Verdict::error);
    if (has_reports() || is_news) save_scenes(result, folder_);
  }
  if (has_reports()) write_reports(record, format_results(record), folder_);
  if (const std::string said = baseline_.save(record); !said.empty()) warn(said);
}

int Output::finish(Record& record) const {
  if (earlier_) compare_with(record, *earlier_);
  const std::string summary = terminal_summary(record, style_of(stdout), folder_);
  // Files first, in case standard output is a closed pipe; but a full disk must not hide the results.
  try {
    save(record);
  } catch (const InputError&) {
    print(summary);
    throw;
  }
  print(summary);
  if (was_interrupted(record)) warn("interrupted; the results are those of the trials that had finished");
  return exit_status(record);
}

}  // namespace slipcheck::cli
