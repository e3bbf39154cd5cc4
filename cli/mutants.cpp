#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "cli/selection.hpp"
#include "properties/mutants/catches.hpp"
#include "properties/mutants/mutants.hpp"
#include "properties/trial/jobs.hpp"

namespace slipcheck::cli {
namespace {

// Enough to show the laws that catch a fault readily, at a quarter of the cost of --all.
constexpr std::int64_t usual_least_trials = 96;

std::vector<const Mutant*> select_mutants(const std::vector<std::string>& names) {
  std::vector<const Mutant*> mutants(names.size());
  std::ranges::transform(names, mutants.begin(), [](const std::string& name) { return &find_mutant(name); });
  if (!names.empty()) return mutants;
  for (const Mutant& mutant : all_mutants()) mutants.push_back(&mutant);
  return mutants;
}

std::string row_of(const Mutant& mutant, const std::vector<Catch>& catches, std::size_t width,
                   bool interrupted) {
  if (catches.empty()) {
    return fmt::format("{:<8}  {:<{}}  {}\n", interrupted ? "not run" : "SURVIVED", mutant.name, width,
                       mutant.about);
  }
  std::string laws;
  for (const Catch& by : catches)
    laws += fmt::format("{}{} ({})", laws.empty() ? "" : ", ", by.law, by.trial + 1);
  return fmt::format("{:<8}  {:<{}}  {}\n", "caught", mutant.name, width, laws);
}

}  // namespace

int execute(const MutantsCommand& command, const Invocation& /*invocation*/) {
  const std::vector<const Mutant*> mutants = select_mutants(command.names);
  const std::vector<const Law*> laws = select_laws(command.trials.laws);
  Settings settings = settings_from(command.trials);
  settings.stop = stop_on_signal();
  const std::int64_t least_trials = command.all ? settings.trials : command.first ? 0 : usual_least_trials;

  std::vector<std::vector<Catch>> catches(mutants.size());
  const ProgressLog log("starting");
  std::mutex mutex;
  double done = 0;
  for_each_task(
      settings.control, settings, std::ssize(mutants), [&](EngineInstance& /*unused*/, std::int64_t i) {
        catches[i] = find_catches(laws, mutants[i]->make, settings, least_trials);
        const std::scoped_lock lock(mutex);
        show_progress({.activity = mutants[i]->name, .done = ++done / static_cast<double>(mutants.size())});
      });

  std::size_t width = 0;
  for (const Mutant* mutant : mutants) width = std::max(width, mutant->name.size());
  print("Each planted fault, the laws that catch it, and in brackets how many trials each needed:\n");
  for (std::size_t i = 0; i < mutants.size(); ++i)
    print(row_of(*mutants[i], catches[i], width, settings.stopped()));
  const auto caught =
      std::ranges::count_if(catches, [](const std::vector<Catch>& by) { return !by.empty(); });
  print(fmt::format("\n{} of {} caught (seed {}, at most {} trials a law)\n", caught, mutants.size(),
                    settings.seed, settings.trials));
  if (caught == std::ssize(mutants)) return passed;
  return settings.stopped() ? not_judged : violation;
}

}  // namespace slipcheck::cli
