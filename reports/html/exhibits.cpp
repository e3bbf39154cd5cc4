// The page's section of failures. It opens on the first of them.

#include <algorithm>

#include "io/case_file.hpp"
#include "reports/html/charts.hpp"
#include "reports/html/view.hpp"
#include "reports/markdown.hpp"

namespace slipcheck::reports {
namespace {

// A pose takes about 50 bytes, so all animations together stay near 3 MB.
constexpr std::size_t pose_budget = 60'000;

Data failure_view(const Record& record, const Result& result, const Failure& failure, std::size_t stride) {
  Fields fields = failure_fields(result, failure);
  if (failure.group != regression_group && !failure.worst.file.empty() &&
      failure.worst.file != failure.simplest.file) {
    fields.push_back({"worst", fmt::format("{} × the allowance, among {} of this kind: {}",
                                           ratio_text(failure.worst.ratio), counted(failure.trials, "trial"),
                                           failure.worst.file)});
  }
  const std::optional<Chart> history = history_chart(result, failure);
  const bool is_first = &failure == result.tally.failures.data();
  const std::string kind =
      fmt::format("{} ({})", failure.simplest.measure.quantity, counted(failure.trials, "trial"));
  return Object{{"further", text(is_first ? "" : kind)},
                {"fields", fields_view(fields)},
                {"chart", text(history ? chart_json(*history) : "")},
                {"animation", text(history ? animation_json(failure, stride) : "")},
                {"has_reference", !failure.playback.reference.frames.empty()},
                {"case", format_case(failure.simplest.saved)},
                {"bug_report", bug_report(record, result, failure)}};
}

Data crash_view(const Result& result, const Crash& crash) {
  Fields fields = crash_fields(result, crash);
  std::erase_if(fields, [](const Field& field) { return field.content == Field::Content::engine_log; });
  return Object{
      {"fields", fields_view(fields)}, {"log", text(crash.log)}, {"case", format_case(crash.saved)}};
}

std::string gist_of(const Result& result) {
  if (result.tally.failures.empty()) return remark(result);
  const Measure& measure = result.tally.failures.front().simplest.measure;
  return measure.cause.empty() ? measure_text(measure) : measure.cause;
}

Object exhibit_view(const Record& record, const Result& result, std::size_t stride) {
  Fields about = opening_fields(result);
  for (const Field& field : closing_fields(result)) about.push_back(field);
  List failures, crashes;
  for (const Failure& failure : result.tally.failures)
    failures.push_back(failure_view(record, result, failure, stride));
  for (const Crash& crash : result.tally.crashes) crashes.push_back(crash_view(result, crash));
  Object view = result_view(record, result);
  view.insert({{"gist", one_line(clipped(gist_of(result), 200))},
               {"fields", fields_view(about)},
               {"failures", failures},
               {"crashes", crashes}});
  return view;
}

}  // namespace

Data exhibits_view(const Record& record) {
  std::size_t poses = 0;
  for (const Result& result : record.results) {
    for (const Failure& failure : result.tally.failures) poses += pose_count(failure);
  }
  List engines;
  for (const EngineRecord& engine : record.engines) {
    std::vector<const Result*> results = results_of(record, engine.spec);
    std::erase_if(results, [](const Result* result) { return !has_exhibits(*result); });
    if (results.empty()) continue;
    std::stable_partition(results.begin(), results.end(),
                          [](const Result* result) { return needs_attention(*result); });
    List exhibits;
    for (const Result* result : results) {
      Object view = exhibit_view(record, *result, 1 + poses / pose_budget);
      view["open"] = engines.empty() && exhibits.empty();
      exhibits.emplace_back(view);
    }
    engines.emplace_back(Object{{"label", one_line(engine_label(record, engine.spec))},
                                {"counts", verdict_counts(results)},
                                {"open", engines.empty()},
                                {"exhibits", exhibits}});
  }
  return optional_list(engines);
}

}  // namespace slipcheck::reports
