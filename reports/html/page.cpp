// Fills reports/page/index.mustache. The template escapes all text; only the embedded files and the
// JSON of figures.hpp go in as they are.

#include <fmt/core.h>

#include <algorithm>
#include <kainjow/mustache.hpp>
#include <set>
#include <stdexcept>

#include "reports/escape.hpp"
#include "reports/html/assets.hpp"
#include "reports/html/charts.hpp"
#include "reports/markdown.hpp"
#include "reports/reports.hpp"
#include "reports/wording.hpp"

namespace slipcheck::reports {
namespace {

using Data = kainjow::mustache::data;
using Object = kainjow::mustache::object;
using List = kainjow::mustache::list;

// A pose takes about 50 bytes, so all animations together stay near 4 MB.
constexpr std::size_t pose_budget = 80'000;
constexpr int curves_shown_at_first = 4;

// Empty text is false, so that a section of the template can test for it.
Data text(const std::string& value) { return value.empty() ? Data(false) : Data(value); }

// A list inside a section that is there only if the list has items.
Data optional_list(const List& items) { return items.empty() ? Data(false) : Data(Object{{"items", items}}); }

Data fields_view(const Fields& fields) {
  List list;
  for (const Field& field : fields) {
    const bool code = field.label == "replay" || field.label == "command";
    list.emplace_back(Object{{"label", field.label}, {"text", one_line(field.text)}, {"code", code}});
  }
  return list;
}

Object badge_view(Verdict verdict) { return {{"verdict", name_of(verdict)}, {"symbol", symbol_of(verdict)}}; }

bool has_exhibits(const Result& result) {
  return needs_attention(result) || result.verdict == Verdict::known || !result.tally.failures.empty();
}

std::string anchor_of(const Record& record, const Result& result) {
  return fmt::format("result-{}", &result - record.results.data());
}

// What names a result wherever it appears.
Object result_view(const Record& record, const Result& result) {
  Object view = badge_view(result.verdict);
  view["name"] = one_line(result.name);
  view["engine"] = one_line(result.engine);
  view["anchor"] = anchor_of(record, result);
  view["exhibited"] = has_exhibits(result);
  view["worst"] = text(result.tally.judged > 0 ? ratio_text(result.tally.ratios.worst) : "");
  return view;
}

Data changes_view(const Record& record) {
  const std::string against = compared_against(record);
  if (against.empty()) return false;
  List changes;
  for (const Change& change : changes_in(record)) {
    Object view = result_view(record, *change.result);
    view["text"] = one_line(change.text);
    changes.emplace_back(view);
  }
  return Object{{"against", one_line(against)}, {"items", changes}};
}

Data failure_view(const Record& record, const Result& result, const Failure& failure, std::size_t stride) {
  Fields fields = failure_fields(result, failure);
  if (!failure.worst.file.empty() && failure.worst.file != failure.simplest.file) {
    fields.push_back({"worst", fmt::format("{} × the allowance, among {} of this kind: {}",
                                           ratio_text(failure.worst.ratio), counted(failure.trials, "trial"),
                                           failure.worst.file)});
  }
  const std::optional<Chart> history = history_chart(result, failure);
  return Object{{"fields", fields_view(fields)},
                {"chart", text(history ? chart_json(*history) : "")},
                {"animation", text(history ? animation_json(failure, stride) : "")},
                {"has_reference", !failure.playback.reference.frames.empty()},
                {"case", format_case(failure.simplest.subject)},
                {"bug_report", bug_report(record, result, failure)}};
}

Data crash_view(const Result& result, const Crash& crash) {
  Fields fields = crash_fields(result, crash);
  std::erase_if(fields, [](const Field& field) { return field.label == "stderr"; });
  return Object{
      {"fields", fields_view(fields)}, {"log", text(crash.log)}, {"case", format_case(crash.subject)}};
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

// By engine, with what stops the gate before what is known. The page opens on the first of them.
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
    std::ranges::stable_partition(results, [](const Result* result) { return needs_attention(*result); });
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

Data regimes_view(const Result& result) {
  std::map<std::string, std::int64_t> reached = result.tally.regimes;
  if (result.tally.judged > 0) {
    for (const std::string& regime : result.required_regimes) reached.emplace(regime, 0);
  }
  List regimes;
  for (const auto& [regime, count] : reached) {
    regimes.emplace_back(
        Object{{"regime", one_line(regime)}, {"count", counted(count, "")}, {"missed", count == 0}});
  }
  return regimes;
}

// One engine's line in the table under a law or case.
Object statistics_view(const Record& record, const Result& result) {
  const bool judged = result.tally.judged > 0;
  List expectations;
  for (const Measure& measure : result.expectations)
    expectations.emplace_back(one_line(measure_text(measure)));
  Object view = result_view(record, result);
  const bool decided = result.verdict != Verdict::undecided && result.verdict != Verdict::unsupported;
  view.insert({{"decided", judged && decided},
               {"trials", trials_text(result)},
               {"remark", text(one_line(remark(result)))},
               {"median", text(judged ? ratio_text(result.tally.ratios.quantile(0.5)) : "")},
               {"p99", text(judged ? ratio_text(result.tally.ratios.quantile(0.99)) : "")},
               {"regimes", regimes_view(result)},
               {"expectations", expectations}});
  return view;
}

// A law or case: its row of the matrix, and its own section.
Data subject_view(const Record& record, const MatrixRow& row, const std::string& anchor) {
  const Result& first = **std::ranges::find_if(row.cells, [](const Result* cell) { return cell != nullptr; });
  List cells;
  int shown = 0;
  bool sampled = false;
  for (std::size_t engine = 0; engine < row.cells.size(); ++engine) {
    const Result* result = row.cells[engine];
    if (result == nullptr) {
      cells.emplace_back(Object{{"absent", true}});
      continue;
    }
    sampled = sampled || !result->tally.samples.empty();
    const bool worth_showing =
        row.cells.size() <= curves_shown_at_first || shown == 0 || result->tally.failed > 0;
    Object cell = statistics_view(record, *result);
    cell["key"] = std::to_string(engine);
    cell["checked"] = result->tally.judged > 0 && worth_showing && ++shown <= curves_shown_at_first;
    cells.emplace_back(cell);
  }
  const bool charted = sampled && first.kind == Kind::law;
  return Object{{"subject", one_line(row.name)},
                {"subject_anchor", anchor},
                {"statement", text(first.statement)},
                {"conditions", text(first.conditions)},
                {"allowance", text(first.allowance)},
                {"source", text(first.source)},
                {"cells", cells},
                {"driver_chart", text(charted ? chart_json(driver_chart(row)) : "")},
                {"distribution_chart", text(charted ? chart_json(distribution_chart(row)) : "")}};
}

Data subjects_view(const Record& record, Kind kind) {
  List rows;
  for (const MatrixRow& row : matrix_of(record, kind)) {
    rows.push_back(subject_view(record, row, fmt::format("{}-{}", name_of(kind), rows.size())));
  }
  if (rows.empty()) return false;
  return Object{{"kind", kind == Kind::law ? "Law" : "Case"}, {"items", rows}};
}

// Lines share one chart. Polar plots and bars get a small one for each group of engines.
Data study_view(const StudyGroups& groups) {
  const Study& study = *groups[0].studies[0];
  const bool shared = study.kind == Study::Kind::lines;
  List findings;
  std::set<std::string> guides;
  bool charted = false;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const Study& first = *groups[g].studies[0];
    const bool has_data = !first.series.empty();
    charted = charted || has_data;
    for (const StudySeries& series : first.series) {
      if (series.guide) guides.insert(one_line(series.name));
    }
    findings.emplace_back(
        Object{{"key", std::to_string(g)},
               {"names", one_line(joined(groups[g].engines, ", "))},
               {"finding", one_line(first.finding)},
               {"has_data", has_data},
               {"own_chart", text(has_data && !shared ? chart_json(study_chart(groups, g)) : "")}});
  }
  return Object{{"title", one_line(study.title)},
                {"method", one_line(study.method)},
                {"shared", shared},
                {"polar", study.kind == Study::Kind::polar},
                {"chart", text(shared && charted ? chart_json(study_chart(groups)) : "")},
                {"guides", List(guides.begin(), guides.end())},
                {"findings", findings}};
}

Data engine_view(const Record& record, const EngineRecord& engine) {
  const std::string spec = one_line(engine.spec);
  const std::size_t colon = std::min(spec.find(':'), spec.size());
  const bool started = !engine.info.name.empty();
  const char* precision = engine.info.precision == Precision::float32 ? "float32" : "float64";
  return Object{{"spec", spec},
                {"family", clipped(spec.substr(0, colon), 40)},
                {"options", text(colon < spec.size() ? clipped(spec.substr(colon + 1), 60) : "")},
                {"counts", verdict_counts(results_of(record, engine.spec))},
                {"identity",
                 started ? one_line(joined({engine.info.name, engine.info.version}, " ")) : "never started"},
                {"precision", text(started ? precision : "")},
                {"pairs", one_line(joined(engine.info.pairs, ", "))},
                {"features", one_line(joined(engine.info.features, ", "))}};
}

std::string subtitle_of(const Record& record) {
  const auto engines = static_cast<std::int64_t>(record.engines.size());
  std::int64_t judged = 0;
  for (const Result& result : record.results) judged += result.tally.judged;
  return fmt::format(
      "{} · {} judged",
      engines == 1 ? one_line(engine_label(record, record.engines[0].spec)) : counted(engines, "engine"),
      counted(judged, "scene"));
}

Data page_view(const Record& record) {
  const Headline headline = headline_of(record);
  Object banner = badge_view(headline.verdict);
  banner.insert({{"title", headline.title}, {"counts", headline.counts}, {"subtitle", subtitle_of(record)}});

  List engines, studies, runs, verdicts;
  for (const EngineRecord& engine : record.engines) engines.push_back(engine_view(record, engine));
  for (const StudyGroups& groups : studies_of(record)) studies.push_back(study_view(groups));
  for (const RunInfo& run : record.runs) runs.emplace_back(Object{{"fields", fields_view(run_fields(run))}});
  for (const Verdict verdict : verdicts_by_gravity) verdicts.emplace_back(badge_view(verdict));

  return Object{{"headline", banner},
                {"changes", changes_view(record)},
                {"engines", engines},
                {"many_engines", record.engines.size() > 3},
                {"verdicts", verdicts},
                {"laws", subjects_view(record, Kind::law)},
                {"cases", subjects_view(record, Kind::case_file)},
                {"failing_engines", exhibits_view(record)},
                {"studies", optional_list(studies)},
                {"runs", runs}};
}

}  // namespace
}  // namespace slipcheck::reports

namespace slipcheck {

std::string index_html(const Record& record) {
  using namespace reports;
  Data view = page_view(record);
  for (const Asset& asset : page_assets()) {
    const std::string contents(asset.contents);
    if (asset.name.ends_with(".mustache")) {
      const std::string name(asset.name.substr(0, asset.name.find('.')));
      view.set(name, kainjow::mustache::partial([contents] { return contents; }));
    } else {
      view.set(std::string(asset.name), contents);
    }
  }
  kainjow::mustache::mustache page("{{>index}}");
  page.set_custom_escape([](const std::string& raw) { return escape_markup(raw); });
  std::string html = page.render(view);
  if (!page.is_valid()) throw std::logic_error("the report's template is broken: " + page.error_message());
  return html;
}

}  // namespace slipcheck
