#include <fmt/format.h>

#include <array>
#include <cmath>

#include "accuracy/explain/explain.hpp"
#include "accuracy/studies/test_rig.hpp"

namespace slipcheck::studies {
namespace {

struct Share {
  const char* name;
  std::optional<double> ErrorBudget::*value;
};
constexpr std::array<Share, 5> shares{{{"rounding", &ErrorBudget::rounding},
                                       {"iteration", &ErrorBudget::iteration},
                                       {"model", &ErrorBudget::model},
                                       {"time step", &ErrorBudget::time_step},
                                       {"not separated", &ErrorBudget::unseparated}}};

// The case's one expectation is of its last body at the last step.
Case expecting(const std::string& name, const Scene& scene, Probe::Quantity quantity, int axis,
               double value) {
  const Probe probe{static_cast<int>(scene.bodies.size()) - 1, quantity, axis};
  return {.name = name,
          .scene = scene,
          .expectations = {
              {.measure = name, .probe = probe, .step = scene.world.steps, .value = value, .rel = 1e-4}}};
}

// Three cases, in which the model, the iterations and the step in turn can do the most harm.
std::vector<Case> budget_cases(const TestRig& rig) {
  Body thrown = ball();
  thrown.start.position.z += 0.012;
  thrown.start.velocity = {2, 0, -5};
  const Scene stack = rig.stack(3, 10, 12);
  Body launched = slab();
  launched.start.velocity.x = 1;
  const Scene slide = rig.on_floor(launched, 60);
  return {
      expecting("rolling speed", rig.on_floor(thrown, 40), Probe::Quantity::velocity, 0, 10.0 / 7),
      expecting("stack height", stack, Probe::Quantity::position, 2, stack.bodies.back().start.position.z),
      expecting("stopping distance", slide, Probe::Quantity::position, 0,
                1 / (2 * slide.world.friction * gravity))};
}

Explanation explain(const TestRig& rig, const Case& explained) {
  const ConfiguredEngine& engine = rig.configured;
  if (engine.model && engine.options) return explain_float(explained, *engine.model, *engine.options);
  return engine.model ? explain_reference(explained, *engine.model) : explain_engine(explained, *rig.engine);
}

// Adds one bar, and returns its largest share's name.
const char* add_bar(Study& study, const std::string& category, const ErrorBudget& budget) {
  const auto size_of = [&](const Share& share) { return std::abs((budget.*share.value).value_or(0)); };
  double whole = 0;
  for (const Share& share : shares) whole += size_of(share);
  const Share* largest = shares.data();
  for (std::size_t i = 0; i < shares.size() && whole > 0; ++i) {
    if (!(budget.*shares[i].value)) continue;
    study.series[i].x.push_back(static_cast<double>(study.x.categories.size()));
    study.series[i].y.push_back(std::round(1000 * size_of(shares[i]) / whole) / 10);
    if (size_of(shares[i]) > size_of(*largest)) largest = &shares[i];
  }
  study.x.categories.push_back(category);
  return largest->name;
}

}  // namespace

void error_budgets(const TestRig& rig, std::vector<Study>& studies) {
  Study& study = studies.emplace_back(Study{
      .name = "error-budgets",
      .title = "Error budgets",
      .method = "Where the error comes from, as the explain command divides it: a ball's rolling speed after "
                "a landing, the height of a stack of three, and a slab's stopping distance. Of an engine "
                "that is not built in, only the time step's share can be separated.",
      .kind = Study::Kind::bars,
      .y = {"share of the error (%)"},
  });
  for (const Share& share : shares) study.series.push_back({share.name});

  std::string why_not;
  double worst = -1;
  for (const Case& explained : budget_cases(rig)) {
    const Explanation explanation = explain(rig, explained);
    if (explanation.budgets.empty() || !std::isfinite(explanation.budgets.front().total)) {
      why_not = explanation.conclusion;
      continue;
    }
    const ErrorBudget& budget = explanation.budgets.front();
    const double percent = 100 * std::abs(budget.total / budget.expected);
    const char* largest =
        add_bar(study, fmt::format("{}: off by {} %", explained.name, rough(percent)), budget);
    if (percent <= worst) continue;
    worst = percent;
    study.finding = fmt::format("The {} is furthest off, by {} %. Largest share: {}.", explained.name,
                                rough(percent), largest);
  }
  if (study.x.categories.empty()) throw NoData(why_not);
}

}  // namespace slipcheck::studies
