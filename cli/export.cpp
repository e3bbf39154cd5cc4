#include <fmt/format.h>

#include "cli/console.hpp"
#include "cli/selection.hpp"
#include "io/files.hpp"
#include "io/text/text.hpp"
#include "reference/fclib/fclib.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {

int execute(const ExportCommand& command, const Invocation& /*invocation*/) {
  const Case exported = select_case(command.path);
  std::error_code absent;
  if (std::filesystem::equivalent(command.path, command.out, absent))
    throw InputError(fmt::format("{}: --out is the case itself, which would be overwritten", command.out));
  const reference::LocalProblem problem = reference::problem_of_step(exported.scene, command.step);
  const std::string title = fmt::format("{}, step {}", exported.name, command.step);
  write_file_atomically(command.out, encode_fclib(problem, title, exported.about));
  print(fmt::format("wrote {}: {} contact{}\n", printable(command.out), problem.mu.size(),
                    problem.mu.size() == 1 ? "" : "s"));
  return passed;
}

}  // namespace slipcheck::cli
