#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "reference/fclib/fclib.hpp"

namespace slipcheck::cli {
namespace {

constexpr double goal = 1e-12;
constexpr double acceptable = 1e-8;  // the usual tolerance in comparisons on FCLib

std::string as_text(const reference::LocalProblem& problem, const reference::FclibSolution& solution) {
  std::string text = fmt::format("contacts  {}\nresidual  {:.2g}\n\ncontact  impulse, normal first\n",
                                 problem.mu.size(), solution.residual);
  auto first = solution.r.begin();
  for (std::size_t contact = 0; contact < problem.mu.size(); ++contact, first += problem.dimension) {
    text += fmt::format("{:7} {: .9e}\n", contact, fmt::join(first, first + problem.dimension, " "));
  }
  return text;
}

std::string as_json(const reference::FclibSolution& solution) {
  return fmt::format("{{\"format\": 1, \"r\": [{}], \"residual\": {}}}\n", fmt::join(solution.r, ", "),
                     solution.residual);
}

}  // namespace

int execute(const SolveCommand& command, const Invocation& /*invocation*/) {
  const reference::LocalProblem problem = reference::read_fclib(command.path);
  const std::atomic<bool>* stop = stop_on_signal();
  const ProgressLog log(
      fmt::format("solving {} contacts, for at most {} s", problem.mu.size(), command.timeout));
  const reference::FclibSolution solution = solve_fclib(problem, goal, command.timeout);
  print(command.format == "json" ? as_json(solution) : as_text(problem, solution));
  if (solution.residual <= acceptable) return passed;
  warn(fmt::format("{}: the best residual is {:.2g}, above {}", *stop ? "interrupted" : "undecided",
                   solution.residual, acceptable));
  return not_judged;
}

}  // namespace slipcheck::cli
