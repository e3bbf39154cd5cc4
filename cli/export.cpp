#include <fmt/format.h>

#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "cli/selection.hpp"
#include "io/files.hpp"
#include "io/text/text.hpp"
#include "reference/fclib/fclib.hpp"
#include "scene/interrupt.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {

int execute(const ExportCommand& command, const Invocation& /*invocation*/) {
  const Case exported = select_case(command.path);
  std::error_code absent;
  if (std::filesystem::equivalent(command.path, command.out, absent))
    throw InputError(fmt::format("{}: --out is the case itself, which would be overwritten", command.out));
  apply_timeout(command.timeout);
  const ProgressLog log("exporting");
  reference::LocalProblem problem;
  try {
    problem = reference::problem_of_step(exported.scene, command.step);
  } catch (const Interrupted&) {
    warn(fmt::format("the reference timed out: no problem of step {} within {} s", command.step,
                     time_limit.load()));
    return not_judged;
  }
  const std::string title = fmt::format("{}, step {}", exported.name, command.step);
  write_file_atomically(command.out, encode_fclib(problem, title, exported.about));
  print(fmt::format("wrote {}: {} contact{}\n", printable(command.out), problem.mu.size(),
                    problem.mu.size() == 1 ? "" : "s"));
  return passed;
}

}  // namespace slipcheck::cli
