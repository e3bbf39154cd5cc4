#include "accuracy/studies/studies.hpp"

#include "accuracy/studies/test_rig.hpp"

namespace slipcheck {

std::vector<Study> run_studies(const ConfiguredEngine& configured, const std::atomic<bool>* stop) {
  using namespace studies;
  TestRig rig{configured, configured.make(), {}};
  rig.info = rig.engine->info();

  std::vector<Study> all;
  for (const auto experiment :
       {friction_by_heading, rolling_against_gap, rise_against_speed, hop_against_creep, error_against_step,
        error_against_iterations, error_budgets, error_in_ulps, error_over_time}) {
    std::vector<Study> made;
    bool engine_failed = false;
    try {
      experiment(rig, made);
    } catch (const std::runtime_error& error) {
      // A study informs, so nothing that goes wrong in one may cost the run its verdicts.
      engine_failed = dynamic_cast<const EngineFailed*>(&error) != nullptr;
      for (Study& study : made) {
        study.series.clear();
        study.finding = std::string("Not measured; ") + error.what();
      }
    }
    if (stop != nullptr && *stop) break;
    all.insert(all.end(), made.begin(), made.end());
    if (engine_failed) break;
  }
  return all;
}

}  // namespace slipcheck
