#pragma once

// Joining result folders: the shards of one run, and the runs of several engines or versions.

#include <string>
#include <vector>

#include "properties/result/record.hpp"

namespace slipcheck {

struct FolderRecord {
  std::string folder;  // for messages
  Record record;
};

// Shards become the run that they were cut from, and different runs stand side by side. Throws
// InputError, naming it, for a missing, repeated or mismatched shard.
Record merge_records(std::vector<FolderRecord> parts);

// Notes in each result how it stood in `earlier`.
void compare_with(Record& record, const FolderRecord& earlier);

}  // namespace slipcheck
