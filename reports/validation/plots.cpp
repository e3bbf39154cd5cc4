#include "reports/validation/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace slipcheck::validation {
namespace {

using reports::Chart;
using reports::Curve;

constexpr std::array axis_names{"x", "y", "z"};

// A curve for each engine, to which `fill` adds the points.
template <class Fill>
Chart chart_of_engines(const Validation& validation, const std::string& x, const std::string& y, Fill fill) {
  Chart chart{.x = {x}, .y = {y}};
  for (int key = 0; key < std::ssize(validation.engines); ++key) {
    Curve curve{{validation.engines[key].spec}, key};
    fill(validation.engines[key], curve);
    if (!curve.points.x.empty()) chart.curves.push_back(std::move(curve));
  }
  return chart;
}

void add_point(Curve& curve, double x, double y) {
  curve.points.x.push_back(x);
  curve.points.y.push_back(y);
}

// mm
std::vector<double> coordinates(const std::vector<Frame>& frames, int body, int axis) {
  std::vector<double> values(frames.size());
  std::ranges::transform(frames, values.begin(),
                         [&](const Frame& frame) { return 1000 * frame[body].position[axis]; });
  return values;
}

}  // namespace

Chart time_chart(const Validation& validation, const ErrorAxis& axis) {
  return chart_of_engines(validation, "time since the trial's start (s)", axis.label,
                          [&](const EngineValidation& engine, Curve& curve) {
                            for (const ErrorAtTime& at : engine.over_time)
                              add_point(curve, at.time, axis.of(at.mean));
                          });
}

Chart spread_chart(const Validation& validation, const ErrorAxis& axis) {
  const auto fill = [&](const EngineValidation& engine, Curve& curve) {
    std::vector<double> errors;
    for (const std::size_t trial : validation.split.scored) {
      if (engine.trials[trial].judged()) errors.push_back(axis.of(engine.trials[trial].mean));
    }
    if (errors.empty()) return;
    std::ranges::sort(errors);
    constexpr std::size_t most_points = 200;
    const std::size_t points = std::min(errors.size(), most_points);
    add_point(curve, errors.front(), 0);
    for (std::size_t point = 1; point <= points; ++point) {
      const std::size_t within = point * errors.size() / points;
      add_point(curve, errors[within - 1],
                100 * static_cast<double>(within) / static_cast<double>(engine.score.trials));
    }
  };
  return chart_of_engines(validation, axis.label, "trials within it (%)", fill);
}

Chart slice_chart(const Validation& validation, const std::string& coefficient, const ErrorAxis& axis) {
  double best = 0;
  const auto fill = [&](const EngineValidation& engine, Curve& curve) {
    if (!engine.fit) return;
    const auto fitted = std::ranges::find(engine.fit->values, coefficient, &FittedValue::name);
    if (fitted == engine.fit->values.end()) return;
    best = fitted->value;
    curve.look = Curve::Look::marked_line;
    for (const SlicePoint& point : fitted->slice) add_point(curve, point.value, axis.of(point.score.mean));
  };
  Chart chart = chart_of_engines(validation, coefficient, axis.label, fill);
  if (chart.curves.size() == 1) {
    double top = 0;
    for (const double error : chart.curves[0].points.y) top = std::fmax(top, error);
    chart.curves.push_back({{"fitted", true, {best, best}, {top, 0}, {fmt::format("fitted: {:g}", best)}}});
  }
  return chart;
}

Chart coordinate_chart(const Replay& replay, int key) {
  Chart chart{.x = {"time (s)"}, .y = {"centre, from its start (mm)"}};
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = axis_names.at(axis);
    const auto from_start = [&](const std::vector<Frame>& frames) {
      std::vector<double> values = coordinates(frames, replay.body, axis);
      for (double& value : values) value -= 1000 * replay.measured[0][replay.body].position[axis];
      return values;
    };
    Curve simulated{{name + " simulated", false, replay.times, from_start(replay.simulated)}, key};
    simulated.points.labels.resize(replay.times.size());
    simulated.points.labels.back() = name;
    chart.curves.push_back(std::move(simulated));
    chart.curves.push_back({{name + " measured", true, replay.times, from_start(replay.measured)}});
  }
  return chart;
}

Chart path_chart(const Replay& replay, int key) {
  const auto spread = [&](int axis) {
    const auto [least, most] = std::ranges::minmax(coordinates(replay.measured, replay.body, axis));
    return most - least;
  };
  const int flattest = std::ranges::min(std::array{1, 0, 2}, {}, spread);
  const int across = flattest == 0 ? 1 : 0;
  const int up = flattest == 2 ? 1 : 2;
  const auto path = [&](const char* name, bool guide, const std::vector<Frame>& frames) {
    return Curve{
        {name, guide, coordinates(frames, replay.body, across), coordinates(frames, replay.body, up)}, key};
  };
  Chart chart{.x = {fmt::format("{} (mm)", axis_names.at(across))},
              .y = {fmt::format("{} (mm)", axis_names.at(up))},
              .curves = {path("simulated", false, replay.simulated), path("measured", true, replay.measured)},
              .legend = true};
  chart.curves[0].points.labels = {"start"};
  return chart;
}

}  // namespace slipcheck::validation
