// The page's section of failures. It opens on the first of them.

#include <algorithm>

#include "reports/bug_report.hpp"
#include "reports/html/view.hpp"

namespace slipcheck::reports {
namespace {

Data failure_view(const Record& record, const Result& result, const Failure& failure, std::size_t stride) {
  Fields fields = failure_fields(result, failure);
  const Example& worst = failure.worst;
  if (failure.group != regression_group && !worst.file.empty() && worst.file != failure.simplest.file) {
    add_field(
        fields, "shrunk",
        fmt::format("from trial {}, to a scene that is off by {}, {} × its allowance", failure.simplest.trial,
                    error_text(failure.simplest.measure), ratio_text(failure.simplest.ratio)));
    add_field(fields, "worst",
              fmt::format("of {} of this kind, as drawn: off by {}, {} × its allowance, in {}",
                          counted(failure.trials, "trial"), error_text(worst.measure),
                          ratio_text(worst.ratio), worst.file));
  }
  const bool is_first = &failure == result.tally.failures.data();
  const std::string kind =
      fmt::format("{} ({})", failure.simplest.measure.quantity, counted(failure.trials, "trial"));
  Object view = example_view(record, result, failure.simplest, failure.playback, fields, stride);
  view.insert({{"further", text(is_first ? "" : kind)}, {"bug_report", bug_report(record, result, failure)}});
  return view;
}

Data crash_view(const Result& result, const Crash& crash) {
  Fields fields = crash_fields(result, crash);
  std::erase_if(fields, [](const Field& field) { return field.content == Field::Content::engine_log; });
  return Object{{"fields", fields_view(fields)},
                {"log", text(crash.log)},
                {"case", shown_case(crash.saved, crash.file)}};
}

std::string gist_of(const Result& result) {
  if (result.tally.failures.empty()) return remark(result);
  const Example* worst = worst_trial(result);
  const Measure& measure = (worst != nullptr ? *worst : result.tally.failures.front().simplest).measure;
  return joined({fmt::format("{} off in {}", error_text(measure), measure.quantity),
                 result.kind == Kind::law ? trials_text(result) : ""},
                "; ");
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
               {"holders", holders_view(record, result)},
               {"failures", failures},
               {"crashes", crashes}});
  return view;
}

}  // namespace

Data exhibits_view(const Record& record) {
  const std::size_t stride = frame_stride(record);
  List engines;
  for (const EngineRecord& engine : record.engines) {
    std::vector<const Result*> results = results_of(record, engine.spec);
    std::erase_if(results, [](const Result* result) { return !has_exhibits(*result); });
    if (results.empty()) continue;
    std::stable_partition(results.begin(), results.end(),
                          [](const Result* result) { return needs_attention(*result); });
    List exhibits;
    for (const Result* result : results) {
      Object view = exhibit_view(record, *result, stride);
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
