#include <fmt/format.h>

#include "cli/console.hpp"
#include "cli/selection.hpp"
#include "io/files.hpp"
#include "io/text/text.hpp"
#include "reference/fclib/fclib.hpp"

namespace slipcheck::cli {

int execute(const ExportCommand& command, const Invocation& /*invocation*/) {
  const Case exported = select_case(command.path);
  const reference::LocalProblem problem = reference::problem_of_step(exported.scene, command.step);
  const std::string title = fmt::format("{}, step {}", exported.name, command.step);
  write_file_atomically(command.out, encode_fclib(problem, title, exported.about));
  print(fmt::format("wrote {}: {} contact{}\n", printable(command.out), problem.mu.size(),
                    problem.mu.size() == 1 ? "" : "s"));
  return passed;
}

}  // namespace slipcheck::cli
