// Fills reports/page/index.mustache.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "reports/html/charts.hpp"
#include "reports/html/render.hpp"
#include "reports/html/view.hpp"
#include "reports/notices.hpp"
#include "reports/reports.hpp"
#include "scene/materials.hpp"

namespace slipcheck::reports {
namespace {

constexpr int curves_shown_at_first = 4;

Data changes_view(const Record& record) {
  const std::string against = compared_against(record);
  if (against.empty()) return false;
  List changes;
  for (const Change& change : changes_in(record)) {
    Object view = result_view(record, *change.result);
    view["text"] = one_line(change.text);
    changes.emplace_back(view);
  }
  if (changes.empty() && no_change_text(record).empty()) return false;
  return Object{
      {"against", one_line(against)}, {"items", changes}, {"none", one_line(no_change_text(record))}};
}

Data notices_view(const Record& record) {
  List notices;
  for (const Notice& notice : notices_of(record)) {
    List lines;
    for (const std::string& line : notice.lines) lines.emplace_back(Object{{"line", one_line(line)}});
    notices.emplace_back(Object{{"title", one_line(notice.title)}, {"lines", lines}});
  }
  return notices;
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
               {"holders", holders_view(record, result)},
               {"expectations", expectations}});
  return view;
}

// A law or case: its row of the matrix, and its own section.
Object subject_view(const Record& record, const MatrixRow& row, const std::string& anchor) {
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
  // Beside laws, the cases that pass everywhere share one line of the matrix.
  const bool folds =
      kind == Kind::case_file && std::ranges::count(record.results, Kind::law, &Result::kind) > 0;
  const auto passed = [](const Result* cell) { return cell != nullptr && cell->verdict == Verdict::pass; };
  List rows;
  std::int64_t folded = 0;
  for (const MatrixRow& row : matrix_of(record, kind)) {
    Object view = subject_view(record, row, fmt::format("{}-{}", name_of(kind), rows.size()));
    const bool fold = folds && std::ranges::all_of(row.cells, passed);
    view["folded"] = fold;
    folded += fold ? 1 : 0;
    rows.emplace_back(view);
  }
  if (rows.empty()) return false;
  return Object{{"kind", kind == Kind::law ? "Law" : "Case"},
                {"items", rows},
                {"shows_trials", kind == Kind::law && !unequal_trials_text(record).empty()},
                {"passed", text(folded > 0 ? counted(folded, "case") : "")}};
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
    List members;
    for (std::size_t e = 0; e < groups[g].engines.size(); ++e) {
      members.emplace_back(
          Object{{"key", std::to_string(groups[g].keys[e])}, {"member", one_line(groups[g].engines[e])}});
    }
    findings.emplace_back(
        Object{{"members", members},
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

// The gravest of some verdicts. One that was judged stands above any that were not.
Verdict standing_of(const std::vector<const Result*>& results) {
  for (const Verdict verdict : verdicts_by_gravity) {
    if (std::ranges::count(results, verdict, &Result::verdict) > 0) return verdict;
  }
  return Verdict::undecided;
}

// Pieces between which a narrow column may break its heading.
List small_print(const std::string& options) {
  List pieces;
  std::string piece;
  for (const char c : clipped(options, 60)) {
    piece += c;
    if (c == '=' || c == ',' || c == '/') pieces.emplace_back(std::exchange(piece, {}));
  }
  pieces.emplace_back(piece);
  return pieces;
}

// The engine's features, and the combine rules that go with `materials`.
std::string features_text(const EngineInfo& info) {
  std::string words = joined(info.features, ", ");
  for (const Coefficient& coefficient : coefficients) {
    const std::optional<CombineRule>& rule = info.*coefficient.engine_rule;
    if (rule) words += fmt::format("; combines {} by {}", coefficient.name, name_of(*rule));
  }
  return words;
}

Data engine_view(const Record& record, const EngineRecord& engine) {
  const std::string spec = one_line(engine.spec);
  const std::size_t colon = std::min(spec.find(':'), spec.size());
  const bool started = !engine.info.name.empty();
  const char* precision = engine.info.precision == Precision::float32 ? "float32" : "float64";
  const std::vector<const Result*> results = results_of(record, engine.spec);
  return Object{{"spec", spec},
                {"standing", badge_view(standing_of(results))},
                {"family", clipped(spec.substr(0, colon), 40)},
                {"small_print",
                 small_print(colon < spec.size() ? spec.substr(colon + 1) : one_line(engine.info.version))},
                {"counts", verdict_counts(results)},
                {"trials_a_law", counted(trials_a_law(record, engine.spec), "trial")},
                {"identity",
                 started ? one_line(joined({engine.info.name, engine.info.version}, " ")) : "never started"},
                {"precision", text(started ? precision : "")},
                {"pairs", one_line(joined(engine.info.pairs, ", "))},
                {"features", one_line(features_text(engine.info))}};
}

// "seed 1 · 400 trials a law", with every value that the runs had.
std::string settings_of(const Record& record) {
  std::set<std::uint64_t> seeds;
  std::set<std::int64_t> trials;
  for (const RunInfo& run : record.runs) {
    seeds.insert(run.seed);
    if (run.trials > 0) trials.insert(run.trials);
  }
  const bool has_laws = std::ranges::count(record.results, Kind::law, &Result::kind) > 0;
  if (!has_laws || seeds.empty()) return "";
  return joined({clipped(fmt::format("seed {}", fmt::join(seeds, ", ")), 80),
                 trials.empty() ? "" : fmt::format("{} trials a law", fmt::join(trials, " or "))},
                " · ");
}

std::string subtitle_of(const Record& record) {
  const auto engines = static_cast<std::int64_t>(record.engines.size());
  std::int64_t judged = 0;
  for (const Result& result : record.results) judged += result.tally.judged;
  return joined(
      {engines == 1 ? one_line(engine_label(record, record.engines[0].spec)) : counted(engines, "engine"),
       settings_of(record), counted(judged, "scene") + " judged"},
      " · ");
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

  // What got worse is the news, and then stands above the findings.
  const auto is_worse = [&](const Result& result) { return got_worse(record, result); };
  return Object{{"headline", banner},
                {"changes_lead", std::ranges::any_of(record.results, is_worse)},
                {"engines_with_findings", findings_view(record)},
                {"worst_legend", worst_legend},
                {"unequal_trials", text(one_line(unequal_trials_text(record)))},
                {"changes", changes_view(record)},
                {"notices", notices_view(record)},
                {"engines", engines},
                {"several_engines", record.engines.size() > 1},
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
  return reports::render_page("index.mustache", reports::page_view(record));
}

}  // namespace slipcheck
