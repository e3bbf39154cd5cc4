#pragma once

// From the paths and laws of `check` or `diff` to what the gate runs.

#include <map>
#include <span>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "properties/gate/gate.hpp"

namespace slipcheck::cli {

struct GateSelection {
  GatePlan plan;                   // its cases are in the order of their names, each once
  std::vector<std::string> paths;  // of each case, or the name of a built-in one
  std::map<std::string, std::vector<std::string>>
      folders;            // those that were named, with the names of their cases
  bool is_whole = false;  // nothing was named, so it is every law and built-in case
};

GateSelection select_gate(const std::vector<std::string>& paths, const JudgeOptions& options);

// Without --out, a case is replayed from where it is, and no copy of it is saved. `results` are one engine's.
void point_at_originals(std::span<Result> results, std::span<Finding> findings,
                        const GateSelection& selection, const Shard& shard);

}  // namespace slipcheck::cli
