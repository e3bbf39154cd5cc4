#include <fmt/format.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "cli/selection.hpp"
#include "cli/trajectory_text.hpp"
#include "cli/unconverged.hpp"
#include "properties/trial/engine_instance.hpp"
#include "properties/trial/sanity.hpp"
#include "scene/limits.hpp"

namespace slipcheck::cli {
namespace {

// Keeps the steps 0, every, 2 every, ... and the last.
void thin(std::vector<Frame>& frames, std::size_t every) {
  std::vector<Frame> kept;
  for (std::size_t step = 0; step < frames.size(); ++step) {
    if (step % every == 0 || step + 1 == frames.size()) kept.push_back(std::move(frames[step]));
  }
  frames = std::move(kept);
}

Outcome simulate(EngineInstance& instance, const Scene& scene, int every) {
  if (auto why = why_unsupported(instance.info, scene))
    return {.status = Outcome::Status::unsupported, .reason = *why};
  const RunOptions options{.every = every};
  require_trajectory_fits(scene, options.every);
  const ProgressLog log("running " + instance.info.name);
  Outcome outcome = instance.engine->run(scene, options);
  if (outcome.status != Outcome::Status::ok) return outcome;
  if (auto why = why_malformed(scene, outcome.trajectory, options.every)) {
    return {.status = Outcome::Status::error, .reason = *why};
  }
  return outcome;
}

}  // namespace

int execute(const RunCommand& command, const Invocation& invocation) {
  const Scene scene = select_case(command.path, command.every).scene;
  const ConfiguredEngine engine =
      find_engine(invocation.engines, command.engine, apply_timeout(command.timeout));
  EngineInstance instance(engine.make);
  const int sampled = instance.info.has_feature("sampling") ? command.every : 1;
  Outcome outcome = simulate(instance, scene, sampled);
  if (outcome.status != Outcome::Status::ok) {
    constexpr std::array words{"", "unsupported", "undecided", "error"};
    warn(fmt::format("{} on {}: {}{}{}", words.at(static_cast<std::size_t>(outcome.status)), command.engine,
                     outcome.reason, outcome.log.empty() ? "" : "\n", outcome.log));
    return not_judged;
  }
  if (sampled != command.every) thin(outcome.trajectory.states, command.every);
  (command.format == "csv" ? write_csv : write_json)(scene, outcome.trajectory.states, command.every, print);
  if (const auto warning =
          unconverged_warning(outcome.trajectory.residuals, sampled, scene.world.steps, engine))
    warn(*warning);
  const std::optional<Measure> impossible = impossible_state(scene, outcome.trajectory);
  if (!impossible) return passed;
  warn(fmt::format("violation at step {}: {}: {}",
                   step_of_frame(impossible->step, command.every, scene.world.steps), impossible->quantity,
                   impossible->contact));
  return violation;
}

}  // namespace slipcheck::cli
