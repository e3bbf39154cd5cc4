#include "properties/result/folder.hpp"

#include <fmt/core.h>

#include "properties/result/json.hpp"
#include "properties/result/tally.hpp"
#include "scene/files.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

constexpr const char* results_file = "results.json";

// Checkpoints save every scene again, and most have not changed.
void save_scene(const std::filesystem::path& file, const Case& subject) {
  const std::string text = format_case(subject);
  std::error_code absent;
  if (std::filesystem::file_size(file, absent) == text.size() && read_file(file) == text) return;
  write_file_atomically(file, text);
}

}  // namespace

void name_scenes(Result& result, const EngineInfo& engine, std::uint64_t seed) {
  const auto stem = [&](const std::string& group) {
    const std::string identity = fmt::format("{}\n{}\n{}\n{}", result.engine, engine.version, seed, group);
    return fmt::format("failures/{}-{:06x}", safe_file_name(result.name), hash_of(identity) >> 40U);
  };
  for (Failure& failure : result.tally.failures) {
    failure.simplest.file = stem(failure.group) + ".toml";
    failure.worst.file =
        result.kind == Kind::law ? stem(failure.group) + "-worst.toml" : failure.simplest.file;
  }
  for (Crash& crash : result.tally.crashes)
    crash.file = fmt::format("{}-error-{}.toml", stem(""), crash.trial);
}

bool has_results(const std::filesystem::path& folder) {
  std::error_code absent;
  return std::filesystem::is_regular_file(folder / results_file, absent);
}

void save_scenes(const Result& result, const std::filesystem::path& folder) {
  for (const Failure& failure : result.tally.failures) {
    save_scene(folder / failure.simplest.file, failure.simplest.subject);
    save_scene(folder / failure.worst.file, failure.worst.subject);
  }
  for (const Crash& crash : result.tally.crashes) save_scene(folder / crash.file, crash.subject);
}

void save_results(const Record& record, const std::filesystem::path& folder) {
  for (const Result& result : record.results) save_scenes(result, folder);
  write_file_atomically(folder / results_file, format_results(record));
}

Record load_results(const std::filesystem::path& folder) {
  constexpr std::size_t most_bytes = 256 * limits::mebibyte;
  std::error_code absent;
  const auto file = std::filesystem::is_regular_file(folder, absent) ? folder : folder / results_file;
  return parse_results(read_file(file, most_bytes), file.string());
}

}  // namespace slipcheck
