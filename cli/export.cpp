#include <fmt/core.h>

#include "cli/console.hpp"
#include "cli/selection.hpp"
#include "reference/fclib/fclib.hpp"
#include "scene/files.hpp"
#include "scene/text.hpp"

namespace slipcheck::cli {

int execute(const ExportCommand& command, const Invocation& /*invocation*/) {
  const Case subject = select_case(command.path);
  const reference::LocalProblem problem = reference::problem_of_step(subject.scene, command.step);
  const std::string title = fmt::format("{}, step {}", subject.name, command.step);
  write_file_atomically(command.out, encode_fclib(problem, title, subject.about));
  print(fmt::format("wrote {}: {} contact{}\n", printable(command.out), problem.mu.size(),
                    problem.mu.size() == 1 ? "" : "s"));
  return passed;
}

}  // namespace slipcheck::cli
