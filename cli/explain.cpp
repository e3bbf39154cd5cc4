#include "properties/explain/explain.hpp"

#include "cli/console.hpp"
#include "cli/engine_spec.hpp"
#include "cli/selection.hpp"
#include "properties/explain/format.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {
namespace {

// The engine with more iterations than any has by default, if it has such an option. Jolt stops at 255.
std::vector<EngineVariant> variants_of(const EngineChoice& choice) {
  if (!choice.with_option) return {};
  try {
    return {{"iterations=250", choice.with_option("iterations", "250")}};
  } catch (const InputError&) {
    return {};
  }
}

Explanation explain(const Case& subject, const EngineChoice& choice) {
  if (!choice.model) return explain_engine(subject, *choice.make(), variants_of(choice));
  return choice.options ? explain_float(subject, *choice.model, *choice.options)
                        : explain_reference(subject, *choice.model);
}

}  // namespace

int execute(const ExplainCommand& command, const Invocation& invocation) {
  const Case subject = select_case(command.path);
  std::vector<std::pair<std::string, EngineChoice>> engines;
  for (const std::string& spec :
       command.engines.empty() ? std::vector<std::string>{"float"} : command.engines) {
    engines.emplace_back(spec, choose_engine(spec, {command.timeout}, invocation));
  }
  ExitStatus status = passed;
  const char* separator = "";
  for (const auto& [spec, choice] : engines) {
    Explanation explanation = explain(subject, choice);
    explanation.engine = spec;
    print(command.format == "json" ? format_json(explanation) : separator + format_table(explanation));
    separator = "\n";
    if (explanation.budgets.empty() && status == passed) status = not_judged;
    if (explanation.violation) status = violation;
  }
  return status;
}

}  // namespace slipcheck::cli
