#include "cli/selection.hpp"
#include "io/case_file.hpp"
#include "properties/findings/findings.hpp"
#include "properties/gate/gate.hpp"
#include "properties/result/folder.hpp"
#include "properties/trial/saved_trial.hpp"
#include "reports/reports.hpp"
#include "scene/profile.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {

LawCheck check_law(const Law& law, const EngineFactory& engine, const CheckOptions& options) {
  if (!law.generate || !law.measure || !engine)
    throw InputError("check_law needs a generator, a measure and an engine");
  if (options.trials < 1 || options.jobs < 1 || !(options.iteration_tolerance >= 0)) {
    throw InputError("check_law needs at least one trial and one job, and a tolerance that is not negative");
  }
  if (const auto fault = options.profile ? find_fault(*options.profile) : std::nullopt)
    throw InputError("the profile's " + fault->table + "." + fault->key + ": " + fault->cause);
  const Settings settings = cli::settings_from({.seed = options.seed,
                                                .trials = options.trials,
                                                .jobs = options.jobs,
                                                .iteration_tolerance = options.iteration_tolerance,
                                                .profile = options.profile});
  const EngineInfo info = engine()->info();
  const GatePlan plan{.laws = {&law}};
  const EngineUnderTest target{info.name, engine, info};
  Result result = planned_results(plan, target.spec, settings.shard).front();
  if (options.profile && !options.profile->name.empty())
    result.replay_flags = "--profile " + shell_word(options.profile->name);
  note_left_out(plan, info, settings, {&result, 1});
  const FailingTrials failing = run_gate(plan, target, settings, {&result, 1});
  if (options.findings) name_causes(failing, {&result, 1}, target, settings);

  LawCheck check{.verdict = result.verdict,
                 .trials = result.tally.judged,
                 .worst = result.tally.ratios.worst,
                 .out_of_range = result.out_of_range};
  std::string unsaved;
  if (!result.tally.failures.empty()) {
    const Case& simplest = result.tally.failures.front().simplest.saved;
    check.counterexample = trial_of(simplest);
    unsaved = format_case(simplest);
  } else if (!result.tally.crashes.empty()) {
    unsaved = format_case(result.tally.crashes.front().saved);
  }
  if (options.out.empty()) {
    for (Failure& failure : result.tally.failures) failure.simplest.file = failure.worst.file = "";
    for (Crash& crash : result.tally.crashes) crash.file = "";
  } else {
    save_scenes(result, options.out);
  }
  check.text = terminal_result({.engines = {{info.name, info}}}, result, {}, options.out);
  if (options.out.empty() && !unsaved.empty()) check.text += "\nThe scene, as a case file:\n\n" + unsaved;
  return check;
}

}  // namespace slipcheck
