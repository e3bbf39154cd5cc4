// One failing scene on the page, be it a finding's or a result's.

#include <algorithm>

#include "reports/bug_report.hpp"
#include "reports/html/charts.hpp"
#include "reports/html/view.hpp"

namespace slipcheck::reports {

std::size_t frame_stride(const Record& record) {
  // A pose takes about 50 bytes, so all animations together stay near 3 MB.
  constexpr std::size_t pose_budget = 60'000;
  std::size_t poses = 0;
  for (const Finding& finding : record.findings) poses += pose_count(finding.example, finding.playback);
  for (const Result& result : record.results) {
    for (const Failure& failure : result.tally.failures)
      poses += pose_count(failure.simplest, failure.playback);
  }
  return 1 + poses / pose_budget;
}

Object example_view(const Record& record, const Result& result, const Example& example,
                    const Playback& playback, Fields fields, std::size_t stride) {
  const int key = key_of(record, result.engine);
  const Chart chart = failure_chart(result, key, example, playback);
  const bool is_animated = !playback.engine.frames.empty() &&
                           std::ranges::count(example.saved.scene.bodies, Motion::dynamic, &Body::motion) > 0;
  if (has_twin(playback)) {
    const Field twin{"twin",
                     "The law also runs a twin of the scene: " + clipped(playback.twin.difference, 1000)};
    fields.insert(std::ranges::find(fields, "measured", &Field::label), twin);
  }
  return {{"fields", fields_view(fields)},
          {"engine", one_line(result.engine)},
          {"chart", text(chart.curves.empty() ? "" : chart_json(chart))},
          {"has_marks", has_values(example.measure)},
          {"animation", text(is_animated ? animation_json(example, playback, key, stride) : "")},
          {"has_reference", !playback.reference.frames.empty()},
          {"twin_case", text(has_twin(playback) ? shown_case({.scene = playback.twin.scene}, "") : "")},
          {"case", shown_case(example.saved, example.file)}};
}

}  // namespace slipcheck::reports
