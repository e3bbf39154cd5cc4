#include "cli/output.hpp"
#include "properties/result/folder.hpp"

namespace slipcheck::cli {

int execute(const ReportCommand& command, const Invocation& /*invocation*/) {
  std::vector<FolderRecord> parts;
  parts.reserve(command.folders.size());
  for (const std::string& folder : command.folders) parts.push_back({folder, load_results(folder)});
  Record record = merge_records(std::move(parts));
  const Output output(command.output, record);
  return output.finish(record);
}

}  // namespace slipcheck::cli
