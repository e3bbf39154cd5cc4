#include "cli/gate_selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "accuracy/sweep/hold_cases.hpp"
#include "cli/console.hpp"
#include "cli/selection.hpp"
#include "cli/setting.hpp"
#include "properties/gate/cases.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {
namespace {

namespace fs = std::filesystem;

struct NamedCase {
  Case checked;
  std::string path;  // or the name of a built-in case
};

std::vector<std::string> expand_folders(const std::vector<std::string>& named, const std::string& baseline) {
  std::vector<std::string> paths;
  std::error_code absent;
  for (const std::string& path : named) {
    if (!fs::is_directory(path, absent)) {
      paths.push_back(path);
      continue;
    }
    const std::vector<fs::path> files = case_files_in(path);
    if (files.empty()) throw InputError(fmt::format("{}: the folder holds no .toml file", path));
    for (const fs::path& file : files) {
      if (!fs::equivalent(file, baseline, absent)) paths.push_back(file.string());
    }
  }
  return paths;
}

// By name, each once.
std::vector<NamedCase> select_cases(const std::vector<std::string>& paths, bool is_whole,
                                    const std::string& baseline, const std::vector<Case>& of_profile) {
  std::vector<NamedCase> cases;
  if (is_whole) {
    for (const Case& built_in : built_in_cases()) cases.push_back({built_in, built_in.name});
    for (const Case& held : of_profile) cases.push_back({held, held.name});
  }
  for (const std::string& path : expand_folders(paths, baseline)) {
    const auto held = std::ranges::find(of_profile, path, &Case::name);
    cases.push_back({held != of_profile.end() ? *held : select_case(path), path});
  }
  std::ranges::stable_sort(cases, {},
                           [](const NamedCase& named) -> const std::string& { return named.checked.name; });
  const auto is_repeat = [](const NamedCase& a, const NamedCase& b) { return a.checked == b.checked; };
  cases.erase(std::unique(cases.begin(), cases.end(), is_repeat), cases.end());
  for (std::size_t i = 1; i < cases.size(); ++i) {
    if (cases[i].checked.name != cases[i - 1].checked.name) continue;
    const std::string clash =
        fmt::format("{} and {} are different cases with one name", cases[i - 1].path, cases[i].path);
    if (!baseline.empty()) throw InputError(clash + ", which a baseline cannot tell apart; rename one");
    warn(clash);
  }
  return cases;
}

// A folder goes by its path from the working folder, so that it is the same in every checkout.
std::map<std::string, std::vector<std::string>> cases_by_folder(const std::vector<std::string>& named,
                                                                const GateSelection& selection) {
  std::map<std::string, std::vector<std::string>> folders;
  std::error_code absent;
  for (const std::string& folder : named) {
    if (!fs::is_directory(folder, absent)) continue;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < selection.paths.size(); ++i) {
      if (selection.paths[i].starts_with((fs::path(folder) / "").string()))
        names.push_back(selection.plan.cases[i].name);
    }
    folders[fs::proximate(folder, absent).generic_string()] = names;
  }
  return folders;
}

void warn_of_namesakes(const GateSelection& selection) {
  for (const Case& built_in : built_in_cases()) {
    const std::vector<Case>& cases = selection.plan.cases;
    const auto own = std::ranges::find(cases, built_in.name, &Case::name);
    if (own == cases.end() || (own->scene == built_in.scene && own->expectations == built_in.expectations))
      continue;
    warn(
        fmt::format("{} has the name of a built-in case, and a baseline cannot tell the two apart; rename it",
                    selection.paths[own - cases.begin()]));
  }
}

}  // namespace

GateSelection select_gate(const std::vector<std::string>& paths, const JudgeOptions& options) {
  const std::vector<std::string>& laws = options.trials.laws;
  GateSelection selection{.is_whole = paths.empty() && laws.empty()};
  for (NamedCase& named : select_cases(paths, selection.is_whole, options.output.baseline.file,
                                       hold_cases(profile_of(options)))) {
    selection.plan.cases.push_back(std::move(named.checked));
    selection.paths.push_back(std::move(named.path));
  }
  selection.folders = cases_by_folder(paths, selection);
  if (!selection.is_whole && !options.output.baseline.file.empty()) warn_of_namesakes(selection);
  if (selection.is_whole || !laws.empty()) selection.plan.laws = select_laws(laws);
  return selection;
}

void point_at_originals(std::span<Result> results, std::span<Finding> findings,
                        const GateSelection& selection, const Shard& shard) {
  std::size_t index = shard.index;
  for (Result& result : results) {
    if (result.kind != Kind::case_file) continue;
    for (Failure& failure : result.tally.failures)
      failure.simplest.file = failure.worst.file = selection.paths[index];
    for (Crash& crash : result.tally.crashes) crash.file = selection.paths[index];
    for (Finding& finding : findings) {
      if (finding.engine == result.engine && finding.example_is_case && finding.example_of == result.name)
        finding.example.file = selection.paths[index];
    }
    index += shard.count;
  }
}

}  // namespace slipcheck::cli
