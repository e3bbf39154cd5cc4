#include "properties/fuzz/corpus.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "io/case_file.hpp"
#include "io/files.hpp"
#include "properties/fuzz/chain.hpp"
#include "properties/gate/cases.hpp"
#include "properties/result/tally.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

constexpr int tape_format = 1;
constexpr std::size_t most_per_law = 64;

// "tape 1 generate 9f3a01c2 77e0 ..."
std::string format_recipe(const TrialRecord& record) {
  return fmt::format("tape {} {} {:x}", tape_format, record.recipe.explore ? "explore" : "generate",
                     fmt::join(std::span(record.recipe.tape).first(record.choices_used), " "));
}

// Nothing for a scene that a user has added.
std::optional<Recipe> parse_recipe(const Case& scene, const std::filesystem::path& folder) {
  std::istringstream words(scene.source);
  std::string word;
  int format = 0;
  if (!(words >> word >> format) || word != "tape") return std::nullopt;
  words >> word;
  if (format == tape_format && word != "generate" && word != "explore") return std::nullopt;
  Recipe recipe{.explore = word == "explore"};
  for (std::uint32_t choice = 0; words >> std::hex >> choice;) recipe.tape.push_back(choice);
  if (format != tape_format || !words.eof() || recipe.tape.size() > Draw::tape_length) {
    throw InputError(fmt::format("{}.toml: source: expected a tape of format {}; delete the file to go on",
                                 (folder / scene.name).string(), tape_format));
  }
  return recipe;
}

}  // namespace

Corpus::Corpus(std::filesystem::path folder) : folder_(std::move(folder)), scenes_(saved_trials_in(folder_)) {
  for (const Case& scene : scenes_) {
    const std::string& law = find_law(scene.law->name).name;
    names_[law].insert(scene.name);
    if (auto recipe = parse_recipe(scene, folder_)) recipes_[law].push_back(std::move(*recipe));
  }
}

std::span<const Recipe> Corpus::recipes(const Law& law) const {
  const auto found = recipes_.find(law.name);
  return found == recipes_.end() ? std::span<const Recipe>() : found->second;
}

bool Corpus::claim(const Law& law, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  std::set<std::string>& names = names_[law.name];
  return names.size() < most_per_law && names.insert(name).second;
}

void Corpus::add(const Law& law, std::span<const TrialRecord> records) {
  if (folder_.empty()) return;
  for (const TrialRecord& record : records) {
    // Failures are saved elsewhere, and shrunk.
    if (!record.judgement.judged() || record.judgement.failed()) continue;
    const std::string regimes = regimes_of(record);
    const std::string name = fmt::format("{}-{:06x}", safe_file_name(law.name), hash_of(regimes) >> 40U);
    if (!claim(law, name)) continue;
    write_file_atomically(folder_ / (name + ".toml"),
                          format_case({.about = "Regimes: " + regimes,
                                       .source = format_recipe(record),
                                       .scene = record.trial->scene,
                                       .law = LawReference{law.name, record.trial->parameters}}));
  }
}

std::vector<Case> saved_trials_in(const std::filesystem::path& folder) {
  std::vector<Case> saved;
  std::error_code absent;
  if (!std::filesystem::is_directory(folder, absent)) return saved;
  for (const std::filesystem::path& file : case_files_in(folder)) {
    if (Case read = load_case(file); read.law) saved.push_back(std::move(read));
  }
  return saved;
}

}  // namespace slipcheck
