#include "properties/baseline/policy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/file_lock.hpp"
#include "io/files.hpp"
#include "io/text/text.hpp"
#include "properties/baseline/file.hpp"
#include "properties/baseline/precedent.hpp"
#include "properties/baseline/update.hpp"
#include "properties/result/verdict.hpp"
#include "scene/profile.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

namespace fs = std::filesystem;

// Keeps of an engine's part only the reasons. An entry accepts no failure until the update gives it a new
// band.
void forget_measurements(Baseline& baseline, const std::string& engine) {
  std::erase_if(baseline.scopes, [&](const Scope& scope) { return scope.engine == engine; });
  std::erase_if(baseline.trials, [&](const RememberedTrials& trials) { return trials.engine == engine; });
  for (BaselineEntry& entry : baseline.entries) {
    if (entry.engine == engine)
      entry = {entry.engine, entry.kind, entry.name, {.reason = entry.known.reason, .max_worst = 1}};
  }
}

// "--profile mine.toml (dt 0.002)", with only those of its values that `other` lacks.
std::string profile_label(const std::string& name, std::string_view values, const std::string& other) {
  if (values.empty()) return "no profile";
  std::vector<std::string> own;
  while (!values.empty()) {
    const std::string_view value = values.substr(0, values.find_first_of(",;"));
    values.remove_prefix(std::min(values.size(), value.size() + 2));
    const auto is_in_other = [&](char end) {
      return (other + ',').find(std::string(value) + end) != std::string::npos;
    };
    if (!is_in_other(',') && !is_in_other(';')) own.push_back(printable(value));
  }
  const std::string profile = name.empty() ? "--set dt" : "--profile " + printable(name);
  return own.empty() ? profile : fmt::format("{} ({})", profile, fmt::join(own, ", "));
}

// Under another profile, the same bands would raise false alarms or hide real ones.
void require_same_profile(Baseline& baseline, const BaselineOptions& options, const Record& record) {
  for (const EngineRecord& engine : record.engines) {
    const std::string name = baseline_name(record, engine);
    for (const RunInfo& run : record.runs) {
      const Scope* scope = find_scope(baseline, options.update ? name : section_for(baseline, name));
      if (!engine.started || scope == nullptr || scope->profile_values == values_text(run.profile)) continue;
      if (options.update && is_whole_gate(record) && common_run(record) != nullptr) {
        forget_measurements(baseline, name);
        continue;
      }
      throw InputError(fmt::format(
          "{}: the baseline was made with {}, and this run has {}. Give the same profile, keep a "
          "baseline for each, "
          "or remake this one with --update-baseline on the whole gate",
          options.file, profile_label(scope->profile, scope->profile_values, values_text(run.profile)),
          profile_label(run.profile ? run.profile->name : "", values_text(run.profile),
                        scope->profile_values)));
    }
  }
}

Baseline load_baseline(const BaselineOptions& options, const Record& record) {
  std::error_code absent;
  if (options.update && !fs::exists(options.file, absent)) return {};
  Baseline baseline = parse_baseline(read_file(options.file), options.file);
  require_same_profile(baseline, options, record);
  return baseline;
}

// A baseline for another engine would gate nothing, and make every known failure look new.
void require_a_match(const Baseline& baseline, const std::string& file, const Record& record) {
  const std::vector<std::string> held = engines_in(baseline);
  std::vector<std::string> names;
  for (const EngineRecord& engine : record.engines) {
    names.push_back(baseline_name(record, engine));
    if (held.empty() || !engine.started || !section_for(baseline, names.back()).empty()) return;
  }
  throw InputError(
      fmt::format("{}: the baseline matches no engine of this run: it is for '{}', not '{}'; "
                  "--update-baseline would add that",
                  file, fmt::join(held, "', '"), fmt::join(names, "', '")));
}

void consult_and_conclude(const Baseline& baseline, const Consultation& how, Record& record) {
  consult(baseline, how, record);
  for (Result& result : record.results) conclude(result);
}

// Only the whole gate shows what new shapes and features do to every law and case.
Consultation consultation_for(const BaselineOptions& options, const Record& record) {
  return {.ratchet = options.ratchet, .widens_scope = options.update && is_whole_gate(record)};
}

}  // namespace

void apply_baseline(const BaselineOptions& options, Record& record) {
  if (options.file.empty()) {
    if (options.update) throw InputError("--update-baseline needs --baseline FILE");
    if (options.ratchet) throw InputError("--ratchet needs --baseline FILE");
    return;
  }
  const Baseline baseline = load_baseline(options, record);
  if (options.update) {
    require_writable(options.file);
  } else {
    require_a_match(baseline, options.file, record);
  }
  for (RunInfo& run : record.runs) run.baseline = options.file;
  consult_and_conclude(baseline, consultation_for(options, record), record);
}

void save_baseline(const BaselineOptions& options, const std::vector<std::string>& built_in_cases,
                   Record& record) {
  if (!options.update) return;
  if (was_interrupted(record)) {
    record.baseline_updates = {"nothing, because the run was interrupted"};
    return;
  }
  // Read again under the lock, so that what another run has written meanwhile stays.
  const fs::path file = fs::weakly_canonical(fs::absolute(options.file));
  const FileLock lock(file.parent_path() / ("." + file.filename().string() + ".lock"), FileLock::Wait::yes);
  Baseline baseline = load_baseline(options, record);
  consult_and_conclude(baseline, consultation_for(options, record), record);
  std::vector<std::string> updates = update_baseline(baseline, record, built_in_cases);
  write_file_atomically(options.file, format_baseline(baseline));
  record.baseline_updates =
      updates.empty() ? std::vector<std::string>{"nothing: it was up to date"} : updates;

  const std::vector<Result> before = record.results;
  consult_and_conclude(baseline, {}, record);
  // The entry of a fixed failure is gone by now, and this run is the one to say so.
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i].verdict != Verdict::fixed) continue;
    record.results[i] = before[i];
    record.results[i].stale = false;
  }
}

}  // namespace slipcheck
