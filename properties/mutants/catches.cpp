#include "properties/mutants/catches.hpp"

#include <algorithm>

#include "properties/trial/pipeline.hpp"

namespace slipcheck {

std::vector<Catch> find_catches(std::span<const Law* const> laws, const EngineFactory& engine,
                                const Settings& settings, std::int64_t least_trials) {
  EngineInstance instance(engine);
  std::vector<Catch> catches;
  for (std::int64_t first = 0; first < settings.trials; first += batch_size) {
    for (const Law* law : laws) {
      if (settings.stopped() || (!catches.empty() && first >= least_trials)) return catches;
      if (std::ranges::count(catches, law->name, &Catch::law) > 0) continue;
      const std::vector<TrialRecord> records = run_trials(
          *law, settings.seed, batch_from(first, settings.trials_of(*law)), instance, settings.judging);
      const auto failed =
          std::ranges::find_if(records, [](const TrialRecord& record) { return record.judgement.failed(); });
      if (failed != records.end()) catches.push_back({law->name, failed->index});
    }
  }
  return catches;
}

}  // namespace slipcheck
