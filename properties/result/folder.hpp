#pragma once

// A result folder: results.json, and the saved scenes that it names.

#include <filesystem>

#include "properties/result/record.hpp"

namespace slipcheck {

constexpr const char* results_file = "results.json";

// A gate and a campaign may share a folder, so their files have different names.
enum class Origin { gate, campaign };

// Names the files of a result's scenes. A name depends on the engine, the seed and the group of failures,
// so a better example replaces the one before it, and other runs' files are left alone.
void name_scenes(Result& result, const EngineInfo& engine, std::uint64_t seed, Origin origin);

void name_example(Finding& finding, const EngineInfo& engine, std::uint64_t seed, Origin origin);

bool has_results(const std::filesystem::path& folder);

// These throw InputError if a file cannot be written or read.
void save_scenes(const Result& result, const std::filesystem::path& folder);
void save_example(const Finding& finding, const std::filesystem::path& folder);
void save_results(const Record& record, const std::filesystem::path& folder);  // and all their scenes
Record load_results(const std::filesystem::path& folder);

}  // namespace slipcheck
