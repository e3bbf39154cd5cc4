// Fills reports/page/validation.mustache.

#include <fmt/format.h>

#include "reports/html/render.hpp"
#include "reports/validation/plots.hpp"
#include "reports/validation/summary.hpp"
#include "reports/validation/validation.hpp"
#include "scene/materials.hpp"

namespace slipcheck::validation {
namespace {

using reports::Data;
using reports::List;
using reports::Object;
using reports::one_line;

Object table_view(const ScoreTable& table) {
  List rows;
  for (const std::vector<std::string>& row : table.rows) {
    List cells;
    for (std::size_t column = 0; column < row.size(); ++column) {
      cells.emplace_back(Object{{"cell", one_line(row[column])},
                                {"heading", table.rows[0][column]},
                                {"number", column >= table.words}});
    }
    rows.emplace_back(Object{{"cells", cells}});
  }
  return {{"headings", rows.front()}, {"rows", List(rows.begin() + 1, rows.end())}};
}

Object chart_view(const reports::Chart& chart) {
  return {{"chart", reports::chart_json(chart)}, {"label", chart.y.label + " against " + chart.x.label}};
}

// Each has a chart of the position error beside one of the rotation error.
List plots_view(const Validation& validation) {
  List plots;
  const auto add = [&](const std::string& title, const std::string& about, const auto& chart_of) {
    const reports::Chart position = chart_of(position_axis);
    if (position.curves.empty()) return;
    plots.emplace_back(Object{{"title", title},
                              {"about", about},
                              {"charts", List{chart_view(position), chart_view(chart_of(rotation_axis))}}});
  };
  const std::string scored = validation.split.holds_out() ? "held-out trials" : "trials";
  add("Error against time",
      fmt::format("The mean over the judged {} that last so long, while a tenth of them do.", scored),
      [&](const ErrorAxis& axis) { return time_chart(validation, axis); });
  add("Spread over trials", fmt::format("The share of the {} whose own mean error is at most this.", scored),
      [&](const ErrorAxis& axis) { return spread_chart(validation, axis); });
  for (const Coefficient& coefficient : coefficients) {
    add(fmt::format("Error against {}", coefficient.name),
        "On the trials that were fitted to, with all else as fitted. Where a curve is flat, the data does "
        "not fix the value.",
        [&](const ErrorAxis& axis) { return slice_chart(validation, coefficient.name, axis); });
  }
  return plots;
}

// The player shows the measured motion where a failure has the reference's.
std::string replay_animation(const Replay& replay, int key) {
  Playback playback{.engine = {replay.simulated}, .reference = {replay.measured}};
  for (const double time : replay.times)
    playback.steps.push_back(static_cast<int>(std::lround(time / replay.scene.world.dt)));
  Example example{.saved = {.scene = replay.scene}};
  example.measure.step = -1;  // no step fails
  return reports::animation_json(example, playback, key, 1);
}

List replays_view(const EngineValidation& engine, int key) {
  List replays;
  for (const Replay& replay : engine.replays) {
    replays.emplace_back(Object{{"rank", replay.rank},
                                {"trial", one_line(reports::clipped(replay.trial, 100))},
                                {"errors", errors_text(replay.mean)},
                                {"body", one_line(replay.scene.bodies[replay.body].name)},
                                {"coordinates", chart_view(coordinate_chart(replay, key))},
                                {"path", chart_view(path_chart(replay, key))},
                                {"animation", replay_animation(replay, key)}});
  }
  return replays;
}

}  // namespace

std::string validation_html(const Validation& validation, const std::string& command_line) {
  List engines, remarks;
  bool is_whole = true;
  for (int key = 0; key < std::ssize(validation.engines); ++key) {
    const EngineValidation& engine = validation.engines[key];
    is_whole = is_whole && engine.score.judged == engine.score.trials;
    engines.emplace_back(Object{{"spec", one_line(engine.spec)},
                                {"version", one_line(reports::clipped(engine.version, 80))},
                                {"key", std::to_string(key)},
                                {"open", key == 0},
                                {"replays", reports::optional_list(replays_view(engine, key))}});
  }
  for (const std::string& remark : remarks_of(validation)) remarks.emplace_back(one_line(remark));
  return reports::render_page("validation.mustache",
                              Object{{"subject", one_line(title_of(validation))},
                                     {"tone", is_whole ? "unsupported" : "error"},
                                     {"method", method_of(validation)},
                                     {"table", table_view(score_table(validation))},
                                     {"remarks", reports::optional_list(remarks)},
                                     {"plots", reports::optional_list(plots_view(validation))},
                                     {"engines", engines},
                                     {"command", one_line(command_line)}});
}

}  // namespace slipcheck::validation
