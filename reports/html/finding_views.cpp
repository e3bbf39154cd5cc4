// The page's section of findings, and the links to it.

#include <algorithm>

#include "properties/result/finding_words.hpp"
#include "reports/bug_report.hpp"
#include "reports/findings.hpp"
#include "reports/html/view.hpp"

namespace slipcheck::reports {
namespace {

// Among several engines, each shows this many until it is opened.
constexpr std::size_t findings_at_a_glance = 3;

// What names a finding wherever it appears.
Object finding_link_view(const Record& record, const Ranked& ranked) {
  const Finding& finding = *ranked.finding;
  return {{"number", std::to_string(ranked.number)},
          {"finding_anchor", fmt::format("finding-{}", &finding - record.findings.data())},
          {"title", one_line(clipped(finding.title, 200))}};
}

Object glance_view(const Record& record, const Ranked& ranked) {
  const Finding& finding = *ranked.finding;
  Object view = finding_link_view(record, ranked);
  view.insert({{"short_size", text(short_size_text(finding))},
               {"count", counted(trials_in(finding), "trial")},
               {"diagnosis", one_line(clipped(diagnosis_text(finding), 200))},
               {"explained", is_explained(finding)},
               {"worse", text(finding.worse > 0 ? counted(finding.worse, "") : "")}});
  return view;
}

Data finding_example_view(const Record& record, const Finding& finding, std::size_t stride) {
  const Result* result = example_result(record, finding);
  if (result == nullptr) return false;
  Fields fields;
  add_field(fields, "example", joined({result->name, result->statement}, ": "));
  for (const Field& field : example_fields(*result, finding.example)) {
    if (field.label != "cause") fields.push_back(field);  // the finding has said it
  }
  Object view = example_view(record, *result, finding.example, finding.playback, fields, stride);
  view["bug_report"] = bug_report(record, *result, finding);
  return view;
}

Data finding_view(const Record& record, const Ranked& ranked, std::int64_t failing, std::size_t stride) {
  const Finding& finding = *ranked.finding;
  Fields reasons;
  add_field(reasons, "cause", cause_text(finding));
  add_field(reasons, "cure", cure_text(finding));
  add_field(reasons, "scenes", conditions_text(finding));
  List sizes, held;
  for (const std::string& span : size_spans(finding)) sizes.emplace_back(span);
  for (const Result* result : results_held(record, finding)) {
    Object link = result_view(record, *result);
    link["held_trials"] = counted(finding.results.at(result->name), "");
    held.emplace_back(link);
  }
  Object view = glance_view(record, ranked);
  view.insert({{"reasons", fields_view(reasons)},
               {"sizes", sizes},
               {"extent", extent_text(record, finding)},
               {"share", std::to_string(100 * trials_in(finding) / std::max<std::int64_t>(failing, 1))},
               {"held", held},
               {"example", finding_example_view(record, finding, stride)}});
  return view;
}

Object engine_findings_view(const Record& record, const std::string& engine, std::size_t stride) {
  std::int64_t failing = 0;
  for (const Finding* finding : findings_of(record, engine)) failing += trials_in(*finding);
  List glances, findings;
  for (const Ranked& ranked : leading_findings(record, engine)) {
    if (glances.size() < findings_at_a_glance) glances.emplace_back(glance_view(record, ranked));
  }
  for (const Ranked& ranked : ranked_findings(record, engine))
    findings.push_back(finding_view(record, ranked, failing, stride));
  return {{"label", one_line(engine_label(record, engine))},
          {"explained_text", explained_text(record, engine)},
          {"tally", fmt::format("{}, {}", counted(std::ssize(findings), "finding"),
                                counted(failing, "failing trial"))},
          {"glances", glances},
          {"findings", findings}};
}

}  // namespace

Data findings_view(const Record& record) {
  const std::size_t stride = frame_stride(record);
  List engines;
  for (const EngineRecord& engine : record.engines) {
    if (!findings_of(record, engine.spec).empty())
      engines.emplace_back(engine_findings_view(record, engine.spec, stride));
  }
  return engines.empty() ? Data(false) : Data(Object{{"items", engines}, {"alone", engines.size() == 1}});
}

Data holders_view(const Record& record, const Result& result) {
  List links;
  for (const Ranked& ranked : findings_holding(record, result)) {
    Object link = finding_link_view(record, ranked);
    link["held_trials"] = counted(ranked.finding->results.at(result.name), "trial");
    links.emplace_back(link);
  }
  return optional_list(links);
}

}  // namespace slipcheck::reports
