#pragma once

// For each law, one scene for each combination of regimes that a campaign has reached. Each is a case
// file whose `source` holds its tape, from which later campaigns climb.

#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <span>

#include "properties/trial/trial_record.hpp"
#include "scene/case.hpp"

namespace slipcheck {

class Corpus {
 public:
  // Reads what `folder` holds. With no folder, the corpus stays empty.
  explicit Corpus(std::filesystem::path folder);

  // These two give what was read, never what was added since.
  const std::vector<Case>& scenes() const { return scenes_; }
  std::span<const Recipe> recipes(const Law& law) const;

  // Saves the trials whose regimes are new. May be called from any thread.
  void add(const Law& law, std::span<const TrialRecord> records);

 private:
  bool claim(const Law& law, const std::string& name);

  std::filesystem::path folder_;
  std::vector<Case> scenes_;
  std::map<std::string, std::vector<Recipe>> recipes_;
  std::mutex mutex_;
  std::map<std::string, std::set<std::string>> names_;  // of each law's files
};

// The cases with a [law] under `folder`, which need not exist.
std::vector<Case> saved_trials_in(const std::filesystem::path& folder);

}  // namespace slipcheck
