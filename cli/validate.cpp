#include "accuracy/validate/validate.hpp"

#include <algorithm>
#include <exception>

#include "accuracy/validate/plausibility.hpp"
#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "cli/selection.hpp"
#include "reports/validation/validation.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {
namespace {

std::vector<EngineUnderTest> engines_to_validate(const ValidateCommand& command,
                                                 const Invocation& invocation) {
  std::vector<EngineUnderTest> engines;
  for (const std::string& spec :
       command.engines.empty() ? std::vector<std::string>{"float"} : command.engines) {
    const EngineFactory make = find_engine(invocation.engines, spec, apply_timeout(command.timeout)).make;
    engines.push_back({spec, make, make()->info()});
    for (const std::string& line : unknown_declarations(spec, engines.back().info)) warn(line);
  }
  return engines;
}

validation::Plan plan_of(const ValidateCommand& command) {
  validation::Plan plan{.replays = !command.out.empty()};
  for (const Coefficient& coefficient : coefficients) {
    if (std::ranges::count(command.fit, coefficient.name) > 0) plan.fitted.push_back(coefficient);
  }
  plan.most_trials = command.trials.value_or(plan.most_trials);
  plan.most_training = command.fit_trials.value_or(plan.most_training);
  return plan;
}

}  // namespace

int execute(const ValidateCommand& command, const Invocation& invocation) {
  // The trials have lengths of their own, so the case's own trajectory need not fit in memory.
  const Case setup = select_case(command.path, limits::steps);
  MeasuredData data = read_measured(command.data, setup.scene);
  // Before the work, which data in the wrong units can make very long.
  for (const std::string& doubt : validation::doubts_about(data, setup.scene))
    warn(command.data + ": " + doubt);
  const std::vector<EngineUnderTest> engines = engines_to_validate(command, invocation);
  std::optional<FolderClaim> folder;
  if (!command.out.empty()) folder.emplace(command.out, validation::validation_files());

  Settings settings = settings_from({.jobs = command.jobs});
  settings.progress = show_progress;
  const ProgressLog log("starting");
  const validation::Validation result =
      validation::validate_engines(setup, std::move(data), engines, plan_of(command), settings);

  // Files come first, in case standard output is a closed pipe. But their failure must not hide the result.
  std::exception_ptr unsaved;
  try {
    if (folder) write_validation(result, invocation.command_line, command.out);
  } catch (const InputError&) {
    unsaved = std::current_exception();
  }
  print(command.format == "json" ? validation_json(result) : validation_text(result));
  if (unsaved) std::rethrow_exception(unsaved);

  using Status = validation::TrialScore::Status;
  const Status gravest = gravest_status(result);
  if (gravest == Status::judged) return passed;
  return gravest == Status::impossible ? violation : not_judged;
}

}  // namespace slipcheck::cli
