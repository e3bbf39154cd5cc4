#include "cli/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/console.hpp"
#include "io/files.hpp"
#include "io/text/text.hpp"
#include "io/toml_table.hpp"
#include "properties/gate/cases.hpp"
#include "scene/cores.hpp"
#include "scene/interrupt.hpp"
#include "slipcheck/error.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck::cli {

std::vector<const Law*> select_laws(const std::vector<std::string>& names) {
  std::vector<const Law*> named(names.size());
  std::ranges::transform(names, named.begin(), [](const std::string& name) { return &find_law(name); });
  std::vector<const Law*> laws;
  for (const Law& law : all_laws()) {
    if (names.empty() || std::ranges::count(named, &law) > 0) laws.push_back(&law);
  }
  return laws;
}

Case select_case(const std::string& path, int every) {
  std::error_code absent;
  const bool is_bare_name = path.find_first_of("./") == std::string::npos;
  if (!is_bare_name || std::filesystem::exists(path, absent)) {
    Case loaded = load_case(path, every);
    for (const std::string& warning : loaded.warnings) warn(warning);
    return loaded;
  }
  std::vector<std::string> names;
  for (Case& built_in : built_in_cases()) {
    if (built_in.name == path) return std::move(built_in);
    names.push_back(built_in.name);
  }
  const bool is_law = std::ranges::count(all_laws(), path, &Law::name) > 0;
  throw InputError(fmt::format("{}: no such file, folder or built-in case{}", printable(path),
                               is_law ? "; to check the law, use --law " + path : suggest(path, names)));
}

std::vector<std::string> engines_of(const JudgeOptions& options) {
  if (!options.engines.empty()) return options.engines;
  const std::optional<Profile>& profile = options.trials.profile;
  return {profile && !profile->engine.empty() ? profile->engine : "float"};
}

void refuse_engine(const JudgeOptions& options, const InputError& error) {
  const std::optional<Profile>& profile = options.trials.profile;
  if (!options.engines.empty() || !profile || profile->engine.empty()) throw error;
  TomlTable::parse(read_file(profile->name), profile->name).refuse("engine", error.what());
}

Patience apply_timeout(const Timeout& timeout) {
  time_limit = timeout.value_or(no_time_limit);
  return {timeout.value_or(default_timeout), &stop_requested, warn};
}

Settings settings_from(const TrialOptions& options) {
  return {.seed = options.seed,
          .trials = options.trials.value_or(CheckOptions{}.trials),
          .jobs = options.jobs.value_or(usable_cores()),
          .judging = {.iteration_tolerance = options.iteration_tolerance, .profile = options.profile},
          .control = [] { return make_float_engine(); }};
}

}  // namespace slipcheck::cli
