#include "accuracy/explain/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "accuracy/explain/conclusion.hpp"
#include "accuracy/explain/readings.hpp"
#include "io/text/text.hpp"
#include "properties/measure/mechanics.hpp"

namespace slipcheck {
namespace {

// The reference solves each island with dense matrices, which suits small scenes only.
constexpr int most_bodies_for_reference = 64;

// The steps of a refinement are dt/2 and dt/4.
constexpr std::array refinements{2, 4};

// Five values of each measure; a share is the difference of two neighbours. A rung may be missing.
enum Rung : std::size_t { as_run, in_double, converged, default_model, right_answer, rungs };
using Ladder = std::array<Readings, rungs>;

Readings missing() { return {.failure = "not run"}; }

// Extrapolates a first-order error to a zero step, if halving the step shrinks the change as it should.
std::optional<double> limit_of(double at_dt, double at_half, double at_quarter) {
  const double first_change = at_half - at_dt;
  const double second_change = at_quarter - at_half;
  const double noise = 1e-9 * std::max(1.0, std::abs(at_quarter));
  if (std::abs(second_change) <= noise) return at_quarter;
  const double ratio = second_change / first_change;
  if (ratio > 0 && ratio < 0.75) return at_quarter + second_change * ratio / (1 - ratio);
  return std::nullopt;
}

std::string when_of(const Expectation& measure, const World& world) {
  const double time = measure.step * world.dt;
  if (measure.over == Expectation::Over::at) {
    return measure.step == world.steps ? "" : fmt::format("at {:g} s", time);
  }
  const std::string extreme = name_of(measure.over);
  return measure.step == 0 ? extreme : fmt::format("{} from {:g} s", extreme, time);
}

void split_total(ErrorBudget& budget, const Ladder& ladder, std::size_t measure) {
  std::size_t above = as_run;
  for (std::size_t rung = in_double; rung < rungs; ++rung) {
    if (!ladder.at(rung).ok()) continue;
    const double difference = ladder.at(above).values[measure] - ladder.at(rung).values[measure];
    std::optional<double>& share = rung == above + 1 ? budget.*shares.at(above).member : budget.unseparated;
    share = share.value_or(0) + difference;
    above = rung;
  }
}

// The stages of one explanation.
class Inquiry {
 public:
  Inquiry(const Case& explained, Engine& engine)
      : scene_(explained.scene),
        has_answers_(!explained.expectations.empty()),
        measures_(has_answers_ ? explained.expectations : final_state_measures(scene_)) {
    result_.case_name = explained.name;
    result_.engine = engine.info().name;
    if (explained.law) {
      result_.notes.push_back(fmt::format("The law {} plays no part here; 'slipcheck check' replays it.",
                                          printable(explained.law->name)));
    }
    ladder_.fill(missing());
    ladder_[as_run] = take_readings(engine, scene_, measures_);
  }

  bool engine_ran() const { return ladder_[as_run].ok() && !measures_.empty(); }

  void separate_rounding(Engine& double_engine) {
    ladder_[in_double] = take_readings(double_engine, scene_, measures_);
  }
  void separate_iteration(const ContactModel& model) { ladder_[converged] = converged_readings(model); }
  void take_as_converged() { ladder_[in_double] = ladder_[converged] = ladder_[as_run]; }

  void separate_model(bool is_default) {
    ladder_[default_model] = is_default ? ladder_[converged] : converged_readings({});
  }

  void rerun(const std::string& change, Engine& engine, int refinement) {
    Readings readings = take_readings(engine, scene_, measures_, refinement);
    if (readings.ok()) {
      reruns_.emplace_back(change, std::move(readings));
    } else {
      note(fmt::format("The rerun with {} failed: {}.", change, printable(readings.failure)));
    }
  }

  void note(const std::string& text) {
    if (std::ranges::find(result_.notes, text) == result_.notes.end()) result_.notes.push_back(text);
  }

  Explanation finish() {
    if (measures_.empty()) return without_budget("the case has no dynamic body");
    if (!ladder_[as_run].ok())
      return without_budget("the engine gave no usable trajectory: " + ladder_[as_run].failure);
    ladder_[right_answer] = has_answers_ ? given_answers() : refinement_limits();
    if (!ladder_[right_answer].ok()) {
      return without_budget("the case has no [[expect]], and refinement failed: " +
                            ladder_[right_answer].failure);
    }
    for (const std::size_t measure : measures_shown()) result_.budgets.push_back(budget_of(measure));
    result_.conclusion = conclude(budget_of(worst_of(measures_shown())));
    return result_;
  }

 private:
  Explanation without_budget(const std::string& why) {
    constexpr std::size_t longest_reason = 400;
    result_.violation = ladder_[as_run].violation;
    result_.conclusion = fmt::format("There is no budget, because {}.", printable(why, longest_reason));
    return result_;
  }

  // From the reference, or else from the best that the float solver can do.
  Readings converged_readings(const ContactModel& model, int refinement = 1) {
    const auto moving = std::ranges::count(scene_.bodies, Motion::dynamic, &Body::motion);
    if (moving > most_bodies_for_reference)
      beyond_reference_ = fmt::format("it is not run on over {} dynamic bodies", most_bodies_for_reference);
    Readings readings = beyond_reference_
                            ? Readings{.failure = *beyond_reference_}
                            : take_readings(*make_reference_engine(model), scene_, measures_, refinement);
    if (readings.ok()) return readings;
    if (readings.erred) beyond_reference_ = readings.failure;
    note(fmt::format("float:precision=float64 stands in for the reference, uncertified: {}.",
                     printable(readings.failure)));
    return take_readings(*make_float_engine(model, {.precision = Precision::float64}), scene_, measures_,
                         refinement);
  }

  Readings given_answers() const {
    Readings answers;
    for (const Expectation& measure : measures_) answers.values.push_back(measure.value);
    return answers;
  }

  Readings refinement_limits() {
    const Readings& whole = ladder_[default_model];
    if (!whole.ok()) return whole;
    Readings half = converged_readings({}, refinements[0]);
    if (!half.ok()) return half;
    Readings limits = converged_readings({}, refinements[1]);
    for (std::size_t i = 0; i < limits.values.size(); ++i) {
      const std::optional<double> limit = limit_of(whole.values[i], half.values[i], limits.values[i]);
      if (!limit)
        note("Some values do not settle as the step is halved; they are compared with those at dt/4.");
      limits.values[i] = limit.value_or(limits.values[i]);
    }
    note("The case has no [[expect]], so the expected values are the limits of step refinement.");
    return limits;
  }

  // Puts the measures of one case on one scale: in allowances if it has them, and otherwise as speeds.
  double severity(std::size_t i) const {
    const Expectation& measure = measures_[i];
    const double error = std::abs(ladder_[as_run].values[i] - ladder_[right_answer].values[i]);
    if (has_answers_) return error == 0 ? 0 : error / measure.allowance();
    const Body& body = scene_.bodies[measure.probe.body];
    const double reach = outer_radius(body);
    if (measure.probe.quantity == Probe::Quantity::position)
      return error / (scene_.world.steps * scene_.world.dt);
    return measure.probe.quantity == Probe::Quantity::angular_velocity ? error * reach : error;
  }

  std::size_t worst_of(const std::vector<std::size_t>& measures) const {
    return *std::ranges::max_element(measures, {}, [&](std::size_t i) { return severity(i); });
  }

  // Every [[expect]], or else the worst position, the worst velocity and the worst angular velocity.
  std::vector<std::size_t> measures_shown() const {
    std::map<std::size_t, std::vector<std::size_t>> groups;
    for (std::size_t i = 0; i < measures_.size(); ++i) {
      groups[has_answers_ ? i : static_cast<std::size_t>(measures_[i].probe.quantity)].push_back(i);
    }
    std::vector<std::size_t> shown;
    shown.reserve(groups.size());
    for (const auto& group : groups) shown.push_back(worst_of(group.second));
    return shown;
  }

  ErrorBudget budget_of(std::size_t i) const {
    const Expectation& measure = measures_[i];
    ErrorBudget budget{.measure = measure.measure,
                       .when = when_of(measure, scene_.world),
                       .unit = unit_of(measure.probe),
                       .measured = ladder_[as_run].values[i],
                       .expected = ladder_[right_answer].values[i],
                       .expected_is_limit = !has_answers_};
    if (has_answers_) budget.allowance = measure.allowance();
    budget.total = budget.measured - budget.expected;
    split_total(budget, ladder_, i);
    for (const auto& [change, readings] : reruns_)
      budget.reruns.push_back({change, readings.values[i] - budget.expected});
    return budget;
  }

  const Scene& scene_;
  bool has_answers_;
  std::vector<Expectation> measures_;
  Ladder ladder_;
  std::vector<std::pair<std::string, Readings>> reruns_;
  std::optional<std::string> beyond_reference_;  // why: the scene is too large, or has run out of time once
  Explanation result_;
};

}  // namespace

Explanation explain_float(const Case& explained, const ContactModel& model, const SolverOptions& options) {
  Inquiry inquiry(explained, *make_float_engine(model, options));
  if (inquiry.engine_ran()) {
    SolverOptions doubled = options;
    doubled.precision = Precision::float64;
    inquiry.separate_rounding(*make_float_engine(model, doubled));
    inquiry.separate_iteration(model);
    inquiry.separate_model(model == ContactModel{});
  }
  return inquiry.finish();
}

Explanation explain_reference(const Case& explained, const ContactModel& model) {
  Inquiry inquiry(explained, *make_reference_engine(model));
  if (inquiry.engine_ran()) {
    inquiry.take_as_converged();
    inquiry.separate_model(model == ContactModel{});
  }
  return inquiry.finish();
}

Explanation explain_engine(const Case& explained, Engine& engine,
                           const std::vector<EngineVariant>& variants) {
  Inquiry inquiry(explained, engine);
  if (inquiry.engine_ran()) {
    inquiry.note(
        "Rounding, iteration and model cannot be told apart in this engine; the reruns hint at them.");
    inquiry.separate_model(false);
    for (const int refinement : refinements)
      inquiry.rerun(fmt::format("dt/{}", refinement), engine, refinement);
    for (const EngineVariant& variant : variants) inquiry.rerun(variant.change, *variant.make(), 1);
  }
  return inquiry.finish();
}

}  // namespace slipcheck
