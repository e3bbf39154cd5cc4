#include "properties/run/hunt.hpp"

#include <algorithm>

#include "properties/run/gate.hpp"

namespace slipcheck {

std::vector<Catch> hunt(std::span<const Law* const> laws, const EngineFactory& engine,
                        const Settings& settings, std::int64_t least_trials) {
  Subject subject(engine);
  std::vector<Catch> catches;
  for (std::int64_t first = 0; first < settings.trials; first += batch_size) {
    for (const Law* law : laws) {
      if (settings.stopped() || (!catches.empty() && first >= least_trials)) return catches;
      if (std::ranges::count(catches, law->name, &Catch::law) > 0) continue;
      const std::vector<Attempt> attempts = run_gate_batch(*law, first, 1, subject, settings);
      const auto failed =
          std::ranges::find_if(attempts, [](const Attempt& attempt) { return attempt.judgement.failed(); });
      if (failed != attempts.end()) catches.push_back({law->name, failed->index});
    }
  }
  return catches;
}

}  // namespace slipcheck
