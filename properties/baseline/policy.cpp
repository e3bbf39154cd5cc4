#include "properties/baseline/policy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/files.hpp"
#include "properties/result/verdict.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {

BaselinePolicy::BaselinePolicy(BaselineOptions options, const Record& record)
    : options_(std::move(options)), runs_(record.runs), engines_(record.engines) {
  const std::string& file = options_.file;
  if (options_.update && file.empty()) throw InputError("--update-baseline needs --baseline FILE");
  std::error_code absent;
  if (!file.empty() && (!options_.update || std::filesystem::exists(file, absent)))
    baseline_ = parse_baseline(read_file(file), file);
}

// Two engines of one run that declare the same name are told apart by their SPECs.
std::string BaselinePolicy::engine_name_for(const Result& result) const {
  EngineRecord engine = *std::ranges::find(engines_, result.engine, &EngineRecord::spec);
  if (!result.spec.empty()) engine.spec = result.spec;
  const auto is_namesake = [&](const EngineRecord& other) {
    return other.spec != result.engine && baseline_name(other) == baseline_name(engine);
  };
  return std::ranges::any_of(engines_, is_namesake) ? engine.spec : baseline_name(engine);
}

void BaselinePolicy::apply(Result& result) {
  if (options_.file.empty()) return;
  const std::string engine = engine_name_for(result);
  result.baseline = find_known(baseline_, engine, result, runs_);
  if (options_.update) {
    update_known(baseline_, engine, result, runs_);
    // A result without failures keeps the entry that was just removed, and so reads as fixed.
    if (result.tally.failed > 0) result.baseline = find_known(baseline_, engine, result, runs_);
  }
  conclude(result);
}

void BaselinePolicy::apply(Record& record) {
  if (options_.file.empty()) return;
  for (RunInfo& run : record.runs) run.baseline = options_.file;
  for (Result& result : record.results) apply(result);
}

std::string BaselinePolicy::save(const Record& record) const {
  if (!options_.update) return "";
  if (was_interrupted(record))
    return fmt::format("{} is unchanged, because the run was interrupted", options_.file);
  write_file_atomically(options_.file, format_baseline(baseline_));
  return fmt::format("wrote {}; known failures in it: {}", options_.file, baseline_.entries.size());
}

}  // namespace slipcheck
