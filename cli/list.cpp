#include <fmt/format.h>

#include <algorithm>

#include "accuracy/sweep/hold_cases.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "properties/gate/cases.hpp"
#include "properties/gate/profiles.hpp"
#include "properties/mutants/mutants.hpp"
#include "reports/escape.hpp"
#include "scene/profile.hpp"

namespace slipcheck::cli {

int execute(const ListCommand& command, const Invocation& invocation) {
  std::vector<std::pair<std::string, std::string>> rows;
  if (command.what == "laws") {
    for (const Law& law : all_laws()) rows.emplace_back(law.name, law.statement);
  } else if (command.what == "cases") {
    for (const Case& built_in : built_in_cases()) rows.emplace_back(built_in.name, built_in.about);
    for (const Case& held : hold_cases(command.profile)) rows.emplace_back(held.name, held.about);
  } else if (command.what == "profiles") {
    for (const Profile& profile : built_in_profiles())
      rows.emplace_back(profile.name, profile.about + ": " + values_text(profile));
  } else if (command.what == "mutants") {
    for (const Mutant& mutant : all_mutants()) rows.emplace_back(mutant.name, mutant.about);
  } else {
    rows = describe_engines(invocation.engines);
  }
  std::size_t width = 0;
  for (const auto& row : rows) width = std::max(width, row.first.size());
  for (const auto& [name, about] : rows)
    print(reports::one_line(fmt::format("{:<{}}  {}", name, width, about)) + "\n");
  return passed;
}

}  // namespace slipcheck::cli
