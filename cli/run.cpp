#include <fmt/format.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/engine_spec.hpp"
#include "cli/selection.hpp"
#include "cli/trajectory_text.hpp"
#include "properties/run/sanity.hpp"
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

Outcome simulate(Subject& subject, const Scene& scene, int every) {
  if (auto why = why_unsupported(subject.info, scene))
    return {.status = Outcome::Status::unsupported, .reason = *why};
  const RunOptions options{.every = subject.info.has_feature("sampling") ? every : 1};
  require_trajectory_fits(scene, options.every);
  Outcome outcome = subject.engine->run(scene, options);
  if (outcome.status != Outcome::Status::ok) return outcome;
  if (auto why = why_malformed(scene, outcome.trajectory, options.every)) {
    return {.status = Outcome::Status::error, .reason = *why};
  }
  if (options.every != every) thin(outcome.trajectory.states, every);
  return outcome;
}

}  // namespace

int execute(const RunCommand& command, const Invocation& invocation) {
  const Scene scene = select_case(command.path, command.every).scene;
  Subject subject(choose_engine(command.engine, {command.timeout}, invocation).make);
  const Outcome outcome = simulate(subject, scene, command.every);
  if (outcome.status != Outcome::Status::ok) {
    constexpr std::array words{"", "unsupported", "undecided", "error"};
    warn(fmt::format("{} on {}: {}{}{}", words.at(static_cast<std::size_t>(outcome.status)), command.engine,
                     outcome.reason, outcome.log.empty() ? "" : "\n", outcome.log));
    return not_judged;
  }
  (command.format == "csv" ? write_csv : write_json)(scene, outcome.trajectory.states, command.every, print);
  const std::optional<Measure> impossible = impossible_state(scene, outcome.trajectory);
  if (!impossible) return passed;
  warn(fmt::format("violation at step {}: {}: {}",
                   step_of_frame(impossible->step, command.every, scene.world.steps), impossible->quantity,
                   impossible->contact));
  return violation;
}

}  // namespace slipcheck::cli
