#pragma once

// The failures that an engine is known to have. docs/results.md describes the file.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "properties/result/record.hpp"

namespace slipcheck {

struct BaselineEntry {
  std::string engine;  // see baseline_name
  Kind kind = Kind::law;
  std::string name;
  KnownFailure known;
  std::string fitted_to;                     // the run that the band came from, if it can be repeated
  double max_worst_there = unbounded_ratio;  // a further limit for that run alone
};

struct Baseline {
  std::vector<BaselineEntry> entries;
};

// Throws InputError with the file, line and cause.
Baseline parse_baseline(std::string_view bytes, const std::string& file_name);
std::string format_baseline(const Baseline& baseline);

// What a baseline calls an engine: its SPEC, or for exec:COMMAND, whose paths differ between machines,
// the name that it declares.
std::string baseline_name(const EngineRecord& engine);

// The band for `result`, which came from `runs`. An engine that the file does not name takes the entries
// of the one engine there that differs from it only in options, if there is just one: that is how an
// option is shown to fix a failure.
std::optional<KnownFailure> find_known(const Baseline& baseline, const std::string& engine,
                                       const Result& result, std::span<const RunInfo> runs);

// Adds, refits or removes the entry for `result`, keeping its reason. A result that was not decided
// changes nothing.
void update_known(Baseline& baseline, const std::string& engine, const Result& result,
                  std::span<const RunInfo> runs);

}  // namespace slipcheck
