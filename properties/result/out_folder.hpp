#pragma once

// One run's hold on its --out folder, where it replaces or removes only what slipcheck wrote.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/file_lock.hpp"
#include "properties/result/record.hpp"

namespace slipcheck {

// A file that the run will replace, and how to tell that slipcheck wrote it.
struct OwnFile {
  const char* name;
  bool (*is_ours)(std::string_view text);
};

// Makes and locks the folder. Throws InputError if it cannot be written, another run has it, or one of
// `files` is there and is not ours.
class FolderClaim {
 public:
  FolderClaim(const std::filesystem::path& folder, const std::vector<OwnFile>& files);

 private:
  FileLock lock_;
};

class OutFolder {
 public:
  // Claims the folder for results.json and `reports`, clears temporary files that a killed run left, and sets
  // aside the state of a campaign.
  OutFolder(const std::filesystem::path& folder, const std::vector<OwnFile>& reports);

  // Before `next` is saved: gives another name to each scene of the earlier run that someone has edited and
  // that would be replaced. Returns a line for the user about each.
  std::vector<std::string> rescue_edits(const Record& next) const;

  // After `next` is saved: removes the earlier run's scenes that it does not have, unless they were edited.
  // Nothing goes if they may be wanted again: by a campaign, or because one of `inputs` is among them.
  void clear_stale_scenes(const Record& next, const std::vector<std::string>& inputs) const;

 private:
  std::filesystem::path folder_;
  FolderClaim claim_;
  std::optional<Record> earlier_;
};

// The campaigns in a folder that can be resumed, with the most trials first.
std::vector<Record> campaigns_in(const std::filesystem::path& folder);

// What two campaigns have in common if one can go on from the other.
std::string campaign_identity(const Record& campaign);

}  // namespace slipcheck
