// The chart of one failing scene. It must agree with the failure's text, so a curve that would contradict
// that is left out.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reports/html/charts.hpp"
#include "reports/sizes.hpp"
#include "reports/wording.hpp"

namespace slipcheck::reports {
namespace {

// A case's series is the probe itself, also where the expectation is of its minimum or maximum. The result
// has a measure for each of the case's expectations, and the example repeats the first of the worst.
std::string quantity_of(const Result& result, const Example& example) {
  const std::vector<Expectation>& expectations = example.saved.expectations;
  for (std::size_t i = 0; i < std::min(expectations.size(), result.expectations.size()); ++i) {
    const Measure& measure = result.expectations[i];
    if (measure.error == example.measure.error && measure.allowance == example.measure.allowance &&
        expectations[i].over != Expectation::Over::range) {
      return expectations[i].measure;
    }
  }
  return example.measure.quantity;
}

// Whether a track is nearer to `value` at the failing step than half the error.
bool passes_through(const Track& track, const Playback& playback, const Measure& measure, double value) {
  const auto frame = std::ranges::find(playback.steps, measure.step) - playback.steps.begin();
  return frame < std::ssize(track.series) && std::abs(track.series[frame] - value) < measure.error / 2;
}

void add_history(Chart& chart, const std::string& name, int key, const Track& track, const Playback& playback,
                 double dt) {
  StudySeries points{.name = name, .y = track.series};
  points.y.resize(std::min(points.y.size(), playback.steps.size()));
  for (std::size_t i = 0; i < points.y.size(); ++i) points.x.push_back(playback.steps[i] * dt);
  const auto finite = std::ranges::count_if(points.y, [](double y) { return std::isfinite(y); });
  if (finite > 0)
    chart.curves.push_back({points, key, finite <= 30 ? Curve::Look::marked_line : Curve::Look::line});
}

// The expected value and the allowance hold at the failing step, so they reach only a little way from it.
void add_marks(Chart& chart, const Measure& measure, const World& world) {
  const double time = measure.step * world.dt;
  const double reach = std::max(world.steps, 1) * world.dt / 16;
  const double from = std::max(0.0, time - reach), to = time + reach;
  const double low = measure.expected - measure.allowance, high = measure.expected + measure.allowance;
  const auto add = [&](Curve::Look look, const std::string& name, std::vector<double> x,
                       std::vector<double> y) {
    chart.curves.push_back({{name, false, std::move(x), std::move(y)}, reference_key, look});
  };
  const int digits = digits_to_tell_apart(measure.expected, measure.measured);
  add(Curve::Look::measured, fmt::format("measured {:.{}g}", measure.measured, digits), {time},
      {measure.measured});
  add(Curve::Look::expected, fmt::format("expected {:.{}g}", measure.expected + 0.0, digits), {from, to},
      {measure.expected, measure.expected});
  add(Curve::Look::allowance, fmt::format("allowed ±{:.3g}", measure.allowance), {from, to, to, from, from},
      {low, low, high, high, low});
  chart.detail = measure.error;
}

}  // namespace

Chart failure_chart(const Result& result, int key, const Example& example, const Playback& playback) {
  const World& world = example.saved.scene.world;
  const Measure& measure = example.measure;
  const std::string unit = measure.unit.empty() ? "" : "(" + measure.unit + ")";
  Chart chart{.x = {"time (s)"}, .y = {joined({quantity_of(result, example), unit}, " ")}, .legend = true};

  // A user's law or an earlier release may plot something else than it measures, such as a vector's length.
  if (!has_values(measure) || passes_through(playback.engine, playback, measure, measure.measured)) {
    add_history(chart, result.engine, key, playback.engine, playback, world.dt);
    // A twin is held to the engine's own run of the scene, which the reference's need not be near.
    if (!has_twin(playback) || passes_through(playback.reference, playback, measure, measure.expected))
      add_history(chart, "reference", reference_key, playback.reference, playback, world.dt);
  }
  if (has_values(measure)) add_marks(chart, measure, world);
  return chart;
}

}  // namespace slipcheck::reports
