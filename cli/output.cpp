#include "cli/output.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/console.hpp"
#include "properties/result/folder.hpp"
#include "properties/result/json.hpp"
#include "properties/result/verdict.hpp"
#include "reports/reports.hpp"
#include "scene/files.hpp"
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

bool was_interrupted(const Record& record) { return std::ranges::any_of(record.runs, &RunInfo::interrupted); }

}  // namespace

Output::Output(OutputOptions options)
    : options_(std::move(options)), folder_(has_reports() ? fs::path(options_.out) : default_folder()) {
  const std::string& file = options_.baseline;
  if (options_.update_baseline && file.empty()) throw InputError("--update-baseline needs --baseline FILE");
  std::error_code absent;
  if (!file.empty() && (!options_.update_baseline || fs::exists(file, absent))) {
    baseline_ = parse_baseline(read_file(file), file);
  }
  if (!options_.compare.empty()) earlier_ = {options_.compare, load_results(options_.compare)};
  if (has_reports()) require_writable(folder_);
}

void Output::consult_baseline(const Record& record, Result& result) {
  if (options_.baseline.empty()) return;
  EngineRecord engine = *std::ranges::find(record.engines, result.engine, &EngineRecord::spec);
  if (!result.spec.empty()) engine.spec = result.spec;
  const auto is_namesake = [&](const EngineRecord& other) {
    return other.spec != result.engine && baseline_name(other) == baseline_name(engine);
  };
  const std::string name =
      std::ranges::any_of(record.engines, is_namesake) ? engine.spec : baseline_name(engine);
  result.baseline = find_known(baseline_, name, result, record.runs);
  if (!options_.update_baseline) return;
  update_known(baseline_, name, result, record.runs);
  if (result.tally.failed > 0) result.baseline = find_known(baseline_, name, result, record.runs);
}

void Output::apply_baseline(Record& record) {
  if (options_.baseline.empty()) return;
  for (RunInfo& run : record.runs) run.baseline = options_.baseline;
  for (Result& result : record.results) {
    consult_baseline(record, result);
    conclude(result);
  }
}

void Output::save(const Record& record) const {
  for (const Result& result : record.results) {
    // Without --out, only what the terminal refers to and what does not exist already.
    const bool is_news =
        result.kind == Kind::law && (result.verdict == Verdict::fail || result.verdict == Verdict::error);
    if (has_reports() || is_news) save_scenes(result, folder_);
  }
  if (has_reports()) write_reports(record, format_results(record), folder_);
  if (!options_.update_baseline) return;
  if (was_interrupted(record)) {
    warn(fmt::format("{} is unchanged, because the run was interrupted", options_.baseline));
  } else {
    write_file_atomically(options_.baseline, format_baseline(baseline_));
    warn(fmt::format("wrote {}; known failures in it: {}", options_.baseline, baseline_.entries.size()));
  }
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
