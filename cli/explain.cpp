#include "accuracy/explain/explain.hpp"

#include "accuracy/explain/format.hpp"
#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "cli/selection.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {
namespace {

// The engine with more iterations than any has by default, if it has such an option. Jolt stops at 255.
std::vector<EngineVariant> variants_of(const ConfiguredEngine& choice) {
  if (!choice.with_option) return {};
  try {
    return {{"iterations=250", choice.with_option("iterations", "250")}};
  } catch (const InputError&) {
    return {};
  }
}

Explanation explain(const Case& explained, const ConfiguredEngine& choice) {
  if (!choice.model) return explain_engine(explained, *choice.make(), variants_of(choice));
  return choice.options ? explain_float(explained, *choice.model, *choice.options)
                        : explain_reference(explained, *choice.model);
}

}  // namespace

int execute(const ExplainCommand& command, const Invocation& invocation) {
  const Case explained = select_case(command.path);
  std::vector<std::pair<std::string, ConfiguredEngine>> engines;
  for (const std::string& spec :
       command.engines.empty() ? std::vector<std::string>{"float"} : command.engines) {
    engines.emplace_back(spec, find_engine(invocation.engines, spec, apply_timeout(command.timeout)));
  }
  const ProgressLog log("starting");
  ExitStatus status = passed;
  const char* separator = "";
  for (const auto& [spec, choice] : engines) {
    show_progress({.activity = "explaining " + spec});
    Explanation explanation = explain(explained, choice);
    explanation.engine = spec;
    print(command.format == "json" ? format_json(explanation) : separator + format_table(explanation));
    separator = "\n";
    if (explanation.budgets.empty() && status == passed) status = not_judged;
    if (explanation.violation) status = violation;
  }
  return status;
}

}  // namespace slipcheck::cli
