#include "properties/trial/judge.hpp"

#include <fmt/format.h>

#include <cmath>

#include "properties/result/distribution.hpp"
#include "properties/result/finding.hpp"
#include "properties/trial/sanity.hpp"
#include "scene/interrupt.hpp"
#include "scene/profile.hpp"

namespace slipcheck {
namespace {

// A user's law may date from before Measure::mechanism, when a cause's text, less its numbers, was its name.
// Such a law keeps its groups of failures by getting that name here. No built-in law comes this way.
std::string mechanism_of_older_law(std::string_view cause) {
  std::string name;
  for (std::size_t at = 0; at < cause.size();) {
    const std::size_t digit = at + (cause[at] == '-' || cause[at] == '+' ? 1 : 0);
    const bool is_number = digit < cause.size() && cause[digit] >= '0' && cause[digit] <= '9';
    name += is_number ? '#' : cause[at];
    at = is_number ? cause.find_first_not_of("0123456789.e+-", digit) : at + 1;
  }
  return name;
}

Judgement rate(Measure measure) {
  if (measure.mechanism.empty()) measure.mechanism = mechanism_of_older_law(measure.cause);
  if (!measure.undecided.empty()) return {.status = TrialStatus::undecided, .reason = measure.undecided};
  // An error that overflowed or is NaN is a failure, but an allowance that did excuses anything.
  if (std::isfinite(measure.error) && !(std::isfinite(measure.allowance) && measure.allowance >= 0)) {
    return {.status = TrialStatus::undecided, .reason = "the allowance is not a finite, positive number"};
  }
  const double ratio = std::abs(measure.ratio());
  return {.measure = std::move(measure), .ratio = ratio < unbounded_ratio ? ratio : unbounded_ratio};
}

// A built-in law applies the tolerances to each of its checks, before it picks the worst. This is for the
// rest.
Measure with_tolerances(Measure measure, const Judging& judging) {
  if (measure.allowance >= 0)
    measure.allowance =
        std::max(measure.allowance, tolerated(judging.profile, measure.unit, effect_of(measure)));
  return measure;
}

// A failure is measured a second time, to have it described. A measure that asks the reference can be slow.
Judgement apply_law(const Law& law, const Trial& trial, std::span<const Trajectory> runs, Judging judging) {
  const Interruptible work;
  try {
    Judgement judgement = rate(with_tolerances(law.measure(trial, runs, judging), judging));
    if (!judgement.failed() || judging.describe) return judgement;
    judging.describe = true;
    return rate(with_tolerances(law.measure(trial, runs, judging), judging));
  } catch (const Interrupted& interruption) {
    return {.status = TrialStatus::undecided,
            .reason = interruption.timed_out
                          ? fmt::format("the law's measure timed out after {} s", time_limit.load())
                          : "interrupted"};
  } catch (const std::exception& error) {
    return {.status = TrialStatus::error, .reason = std::string("the law's measure threw: ") + error.what()};
  }
}

TrialStatus status_of(const Outcome& outcome) {
  switch (outcome.status) {
    case Outcome::Status::ok:
      return TrialStatus::judged;
    case Outcome::Status::unsupported:
      return TrialStatus::unsupported;
    case Outcome::Status::undecided:
      return TrialStatus::undecided;
    case Outcome::Status::error:
      break;
  }
  return outcome.not_run ? TrialStatus::not_run : TrialStatus::error;
}

// The judgement of a trial whose runs are not fit for its law to see. An impossible state in one run is a
// violation even if another was declined, and an error outranks any other reason to decline.
std::optional<Judgement> fault_in(std::span<const Scene> scenes, std::span<Outcome> outcomes) {
  using Status = Outcome::Status;
  const Outcome* declined = nullptr;
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    Outcome& outcome = outcomes[i];
    if (outcome.status == Status::ok) {
      if (auto why = why_malformed(scenes[i], outcome.trajectory)) {
        outcome = {.status = Status::error, .reason = *why};
      } else if (auto impossible = impossible_state(scenes[i], outcome.trajectory)) {
        return rate(*impossible);
      }
    }
    if (outcome.status == Status::error || (outcome.status != Status::ok && declined == nullptr))
      declined = &outcome;
  }
  if (declined == nullptr) return std::nullopt;
  return Judgement{.status = status_of(*declined), .reason = declined->reason, .log = declined->log};
}

}  // namespace

Judgement judge(const Law& law, const Trial& trial, std::span<const Scene> scenes,
                std::span<Outcome> outcomes, const Judging& judging) {
  std::optional<Judgement> fault = fault_in(scenes, outcomes);
  std::vector<Trajectory> runs;
  for (Outcome& outcome : outcomes) runs.push_back(std::move(outcome.trajectory));
  Judgement judgement = fault ? std::move(*fault) : apply_law(law, trial, runs, judging);
  const bool is_wanted = judgement.failed() || judging.describe;
  if (is_wanted && outcomes.front().status == Outcome::Status::ok) judgement.run = std::move(runs.front());
  if (judging.describe && !fault)
    judgement.other_runs.assign(std::make_move_iterator(runs.begin() + 1),
                                std::make_move_iterator(runs.end()));
  return judgement;
}

}  // namespace slipcheck
