#pragma once

#include <filesystem>
#include <string>

#include "properties/trial/settings.hpp"

namespace slipcheck {

struct Resumption {
  bool resumed = false;
  std::string message;  // what was done and why; empty if there was no campaign
};

// Takes over the tallies and cursors of a campaign in `folder`, if `record`, which has no trials yet,
// is the same campaign and has more to do. `targets` are the engines of `record` that have started.
Resumption resume_campaign(Record& record, const std::filesystem::path& folder,
                           std::span<const EngineUnderTest> targets, const Judging& judging);

}  // namespace slipcheck
