#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "accuracy/studies/studies.hpp"
#include "cli/console.hpp"
#include "cli/output.hpp"
#include "cli/selection.hpp"
#include "cli/trial_run.hpp"
#include "properties/gate/cases.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::cli {
namespace {

namespace fs = std::filesystem;

struct NamedCase {
  Case checked;
  std::string path;  // or the name of a built-in case
};

bool is_whole_gate(const CheckCommand& command) {
  return command.paths.empty() && command.judge.trials.laws.empty();
}

std::vector<std::string> expand_folders(const CheckCommand& command) {
  std::vector<std::string> paths;
  std::error_code absent;
  for (const std::string& path : command.paths) {
    if (!fs::is_directory(path, absent)) {
      paths.push_back(path);
      continue;
    }
    const std::vector<fs::path> files = case_files_in(path);
    if (files.empty()) throw InputError(fmt::format("{}: the folder holds no .toml file", path));
    for (const fs::path& file : files) {
      if (!fs::equivalent(file, command.judge.output.baseline, absent)) paths.push_back(file.string());
    }
  }
  return paths;
}

// By name, each once.
std::vector<NamedCase> select_cases(const CheckCommand& command) {
  std::vector<NamedCase> cases;
  if (is_whole_gate(command)) {
    for (const Case& built_in : built_in_cases()) cases.push_back({built_in, built_in.name});
  }
  for (const std::string& path : expand_folders(command)) cases.push_back({select_case(path), path});
  std::ranges::stable_sort(cases, {},
                           [](const NamedCase& named) -> const std::string& { return named.checked.name; });
  const auto is_repeat = [](const NamedCase& a, const NamedCase& b) { return a.checked == b.checked; };
  cases.erase(std::unique(cases.begin(), cases.end(), is_repeat), cases.end());
  for (std::size_t i = 1; i < cases.size(); ++i) {
    if (cases[i].checked.name != cases[i - 1].checked.name) continue;
    const std::string clash =
        fmt::format("{} and {} are different cases with one name", cases[i - 1].path, cases[i].path);
    if (!command.judge.output.baseline.empty())
      throw InputError(clash + ", which a baseline cannot tell apart; rename one");
    warn(clash);
  }
  return cases;
}

// Without --out, a case is replayed from where it is, and no copy of it is saved.
void point_at_originals(std::span<Result> results, const std::vector<NamedCase>& cases, const Shard& shard) {
  std::size_t index = shard.index;
  for (Result& result : results) {
    if (result.kind != Kind::case_file) continue;
    for (Failure& failure : result.tally.failures)
      failure.simplest.file = failure.worst.file = cases[index].path;
    for (Crash& crash : result.tally.crashes) crash.file = cases[index].path;
    index += shard.count;
  }
}

bool wants_studies(const CheckCommand& command, std::span<const Result> results) {
  const bool has_erred =
      std::ranges::any_of(results, [](const Result& result) { return result.tally.errors.count > 0; });
  return command.studies.value_or(is_whole_gate(command) && !has_erred) &&
         !command.judge.output.out.empty() && command.judge.shard.index == 0;
}

}  // namespace

int execute(const CheckCommand& command, const Invocation& invocation) {
  const auto start = std::chrono::steady_clock::now();
  if (command.studies.value_or(false) && command.judge.output.out.empty())
    throw InputError("--studies needs --out DIR");
  const std::vector<NamedCase> cases = select_cases(command);
  GatePlan plan;
  if (is_whole_gate(command) || !command.judge.trials.laws.empty())
    plan.laws = select_laws(command.judge.trials.laws);
  for (const NamedCase& named : cases) plan.cases.push_back(named.checked);
  TrialRun run = prepare_run("check", command.judge, plan, invocation);
  Record& record = run.record;
  Output output(command.judge.output, record);
  plan.shrink_known = output.has_reports();

  for (std::size_t i = 0; i < run.targets.size(); ++i) {
    const EngineUnderTest& target = run.targets[i];
    std::vector<Result> results = run_gate(plan, target, run.settings, &output.baseline());
    if (!output.has_reports()) point_at_originals(results, cases, run.settings.shard);
    if (wants_studies(command, results) && !run.settings.stopped()) {
      show_progress(progress_of(results, "accuracy studies", 1));
      std::ranges::find(record.engines, target.spec, &EngineRecord::spec)->studies =
          run_studies(run.configured[i], run.settings.stop);
    }
    std::ranges::move(results, std::ranges::find(record.results, target.spec, &Result::engine));
  }
  record.runs[0].interrupted = run.settings.stopped();
  record.runs[0].seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return output.finish(record);
}

}  // namespace slipcheck::cli
