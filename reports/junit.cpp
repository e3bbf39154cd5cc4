// One test suite for each engine and one test case for each result. JUnit has no word for a known
// failure or for what was not judged; both are skipped, since neither is a pass.

#include <fmt/format.h>

#include <pugixml.hpp>

#include "properties/result/coverage.hpp"
#include "reports/escape.hpp"
#include "reports/findings.hpp"
#include "reports/overview.hpp"
#include "reports/reports.hpp"
#include "reports/wording.hpp"

namespace slipcheck {
namespace {

using namespace reports;

enum class Mark { passed, failure, error, skipped };

struct Totals {
  int tests = 0, failures = 0, errors = 0, skipped = 0;

  void add(Mark mark) {
    ++tests;
    failures += mark == Mark::failure ? 1 : 0;
    errors += mark == Mark::error ? 1 : 0;
    skipped += mark == Mark::skipped ? 1 : 0;
  }
  void write_to(pugi::xml_node element) const {
    element.append_attribute("tests") = tests;
    element.append_attribute("failures") = failures;
    element.append_attribute("errors") = errors;
    element.append_attribute("skipped") = skipped;
  }
};

Mark mark_of(const Result& result) {
  if (result.verdict == Verdict::fail || result.stale) return Mark::failure;
  if (needs_attention(result) || !result.lost.empty()) return Mark::error;
  return result.verdict == Verdict::pass || result.verdict == Verdict::fixed ? Mark::passed : Mark::skipped;
}

// pugixml escapes markup, but passes on broken UTF-8 and characters that XML forbids. `one_line` leaves
// neither, here and in `field_lines`.
void set_attribute(pugi::xml_node element, const char* name, std::string_view text) {
  element.append_attribute(name) = one_line(text).c_str();
}

// A line for each finding that holds the result.
Fields holder_fields(const Record& record, const Result& result) {
  Fields fields;
  for (const Ranked& ranked : findings_holding(record, result)) {
    add_field(
        fields, "finding",
        fmt::format("{}: {} ({})", ranked.number, ranked.finding->title, diagnosis_text(*ranked.finding)));
  }
  return fields;
}

std::string message_of(const Record& record, const Result& result, Mark mark) {
  const Tally& tally = result.tally;
  if (result.stale) return "it is better than its baseline, which is stale";
  if (mark == Mark::error && !result.lost.empty()) return result.lost;
  if (mark == Mark::failure && !tally.failures.empty())
    return joined({measure_text(tally.failures[0].simplest.measure), finding_numbers(record, result)}, "; ");
  if (mark == Mark::error && !tally.crashes.empty()) return tally.crashes[0].reason;
  if (result.out_of_range) return result.note;
  const bool known = result.verdict == Verdict::known && result.baseline;
  return joined({name_of(result.verdict), known ? result.baseline->reason : remark(result)}, ": ");
}

void add_test_case(pugi::xml_node suite, const Record& record, const Result& result) {
  pugi::xml_node test = suite.append_child("testcase");
  set_attribute(test, "classname", result.engine + "." + name_of(result.kind));
  set_attribute(test, "name", result.name);
  const Mark mark = mark_of(result);
  const std::string message = clipped(message_of(record, result, mark), 1000);
  pugi::xml_node details;
  if (mark == Mark::failure || mark == Mark::error) {
    details = test.append_child(mark == Mark::error ? "error" : "failure");
    set_attribute(details, "type", name_of(result.kind));
    set_attribute(details, "message", message);
  } else {
    if (mark == Mark::skipped) set_attribute(test.append_child("skipped"), "message", message);
    details = test.append_child("system-out");
  }
  details.text() = (field_lines(result_fields(result)) + field_lines(holder_fields(record, result))).c_str();
}

void add_coverage_error(pugi::xml_node suite, const EngineRecord& engine, const std::string& gaps) {
  pugi::xml_node test = suite.append_child("testcase");
  set_attribute(test, "classname", engine.spec);
  set_attribute(test, "name", "coverage");
  set_attribute(test.append_child("error"), "message", "too little was judged: " + gaps);
}

void add_properties(pugi::xml_node suite, const Record& record, const EngineRecord& engine) {
  Fields fields{{"engine", joined({engine.info.name, engine.info.version}, " ")}};
  if (record.runs.size() == 1) {
    for (const Field& field : run_fields(record.runs[0])) fields.push_back(field);
  }
  pugi::xml_node properties = suite.append_child("properties");
  for (const Field& field : fields) {
    const pugi::xml_node property = properties.append_child("property");
    set_attribute(property, "name", field.label);
    set_attribute(property, "value", field.text);
  }
}

struct XmlText final : pugi::xml_writer {
  void write(const void* bytes, std::size_t size) override {
    text.append(static_cast<const char*>(bytes), size);
  }

  std::string text;
};

}  // namespace

std::string junit_xml(const Record& record) {
  pugi::xml_document document;
  const pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  set_attribute(declaration, "version", "1.0");
  set_attribute(declaration, "encoding", "UTF-8");
  pugi::xml_node suites = document.append_child("testsuites");
  set_attribute(suites, "name", "slipcheck");

  Totals overall;
  for (const EngineRecord& engine : record.engines) {
    const pugi::xml_node suite = suites.append_child("testsuite");
    set_attribute(suite, "name", engine.spec);
    add_properties(suite, record, engine);
    Totals totals;
    for (const Result* result : results_of(record, engine.spec)) {
      totals.add(mark_of(*result));
      overall.add(mark_of(*result));
      add_test_case(suite, record, *result);
    }
    if (const std::vector<std::string> gaps = coverage_gaps(record, engine); !gaps.empty()) {
      totals.add(Mark::error);
      overall.add(Mark::error);
      add_coverage_error(suite, engine, joined(gaps, "; "));
    }
    totals.write_to(suite);
  }
  overall.write_to(suites);
  double seconds = 0;
  for (const RunInfo& run : record.runs) seconds += run.seconds;
  set_attribute(suites, "time", fmt::format("{:.3f}", seconds));

  XmlText xml;
  document.save(xml, "  ");
  return xml.text;
}

}  // namespace slipcheck
