#include "properties/result/folder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/case_file.hpp"
#include "io/files.hpp"
#include "properties/result/json.hpp"
#include "properties/result/tally.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

// Checkpoints save every scene again, and most have not changed.
void save_scene(const std::filesystem::path& file, const Case& saved) {
  const std::string text = format_case(saved);
  if (!has_content(file, text)) write_file_atomically(file, text);
}

std::string identity_of_run(const std::string& spec, const EngineInfo& engine, std::uint64_t seed,
                            Origin origin) {
  return fmt::format("{}{}\n{}\n{}", origin == Origin::gate ? "gate\n" : "", spec, engine.version, seed);
}

}  // namespace

void name_scenes(Result& result, const EngineInfo& engine, std::uint64_t seed, Origin origin) {
  const bool is_law = result.kind == Kind::law;
  const auto stem = [&](const std::string& group, const Case& saved) {
    // Cases from different folders may share a name.
    const std::string identity =
        identity_of_run(result.engine, engine, seed, origin) + "\n" + (is_law ? group : format_case(saved));
    return fmt::format("failures/{}-{:06x}", safe_file_name(result.name), hash_of(identity) >> 40U);
  };
  for (Failure& failure : result.tally.failures) {
    const std::string name = stem(failure.group, failure.simplest.saved);
    failure.simplest.file = name + ".toml";
    failure.worst.file = name + (is_law ? "-worst.toml" : ".toml");
  }
  for (Crash& crash : result.tally.crashes) {
    crash.file = fmt::format("{}-error-{}.toml", stem("", crash.saved), crash.trial);
  }
}

void name_example(Finding& finding, const EngineInfo& engine, std::uint64_t seed, Origin origin) {
  const std::string cause = !finding.mechanism.empty() ? finding.mechanism
                            : finding.cured_by.empty() ? "unexplained"
                                                       : finding.example_of;
  const std::string identity =
      fmt::format("{}\n{}\n{}", identity_of_run(finding.engine, engine, seed, origin), finding.example_of,
                  fmt::join(finding.cured_by, ","));
  finding.example.file =
      fmt::format("failures/finding-{}-{:06x}.toml", safe_file_name(cause), hash_of(identity) >> 40U);
}

bool has_results(const std::filesystem::path& folder) {
  std::error_code absent;
  return std::filesystem::is_regular_file(folder / results_file, absent);
}

void save_scenes(const Result& result, const std::filesystem::path& folder) {
  for (const Failure& failure : result.tally.failures) {
    save_scene(folder / failure.simplest.file, failure.simplest.saved);
    save_scene(folder / failure.worst.file, failure.worst.saved);
  }
  for (const Crash& crash : result.tally.crashes) save_scene(folder / crash.file, crash.saved);
}

void save_example(const Finding& finding, const std::filesystem::path& folder) {
  if (!finding.example_of.empty()) save_scene(folder / finding.example.file, finding.example.saved);
}

void save_results(const Record& record, const std::filesystem::path& folder) {
  for (const Result& result : record.results) save_scenes(result, folder);
  for (const Finding& finding : record.findings) save_example(finding, folder);
  write_file_atomically(folder / results_file, format_results(record));
}

Record load_results(const std::filesystem::path& folder) {
  constexpr std::size_t most_bytes = 256 * limits::mebibyte;
  std::error_code absent;
  const auto file = std::filesystem::is_regular_file(folder, absent) ? folder : folder / results_file;
  return parse_results(read_file(file, most_bytes), file.string());
}

}  // namespace slipcheck
