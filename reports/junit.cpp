// One test suite for each engine and one test case for each result. JUnit has no word for a known
// failure or for what was not judged; both are skipped, since neither is a pass.

#include <fmt/format.h>

#include "reports/escape.hpp"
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
  std::string attributes() const {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", tests, failures, errors,
                       skipped);
  }
};

Mark mark_of(const Result& result) {
  if (result.verdict == Verdict::fail) return Mark::failure;
  if (needs_attention(result)) return Mark::error;
  return result.verdict == Verdict::pass || result.verdict == Verdict::fixed ? Mark::passed : Mark::skipped;
}

std::string attribute(std::string_view text) { return escape_markup(one_line(text)); }

std::string message_of(const Result& result, Mark mark) {
  const Tally& tally = result.tally;
  if (mark == Mark::failure && !tally.failures.empty())
    return measure_text(tally.failures[0].simplest.measure);
  if (mark == Mark::error && !tally.crashes.empty()) return tally.crashes[0].reason;
  const bool known = result.verdict == Verdict::known && result.baseline;
  return joined({name_of(result.verdict), known ? result.baseline->reason : remark(result)}, ": ");
}

std::string test_case(const Result& result) {
  const Mark mark = mark_of(result);
  const std::string details = escape_markup(field_lines(result_fields(result)));
  const std::string message = attribute(clipped(message_of(result, mark), 1000));
  std::string body;
  if (mark == Mark::failure || mark == Mark::error) {
    body = fmt::format("      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n",
                       mark == Mark::error ? "error" : "failure", name_of(result.kind), message, details);
  } else {
    if (mark == Mark::skipped) body = fmt::format("      <skipped message=\"{}\"/>\n", message);
    body += fmt::format("      <system-out>{}</system-out>\n", details);
  }
  return fmt::format("    <testcase classname=\"{}.{}\" name=\"{}\">\n{}    </testcase>\n",
                     attribute(result.engine), name_of(result.kind), attribute(result.name), body);
}

std::string properties(const Record& record, const EngineRecord& engine) {
  Fields fields{{"engine", joined({engine.info.name, engine.info.version}, " ")}};
  if (record.runs.size() == 1) {
    for (const Field& field : run_fields(record.runs[0])) fields.push_back(field);
  }
  std::string xml = "    <properties>\n";
  for (const Field& field : fields) {
    xml += fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", field.label, attribute(field.text));
  }
  return xml + "    </properties>\n";
}

}  // namespace

std::string junit_xml(const Record& record) {
  Totals overall;
  std::string suites;
  for (const EngineRecord& engine : record.engines) {
    Totals totals;
    std::string cases;
    for (const Result* result : results_of(record, engine.spec)) {
      totals.add(mark_of(*result));
      overall.add(mark_of(*result));
      cases += test_case(*result);
    }
    suites += fmt::format("  <testsuite name=\"{}\" {}>\n{}{}  </testsuite>\n", attribute(engine.spec),
                          totals.attributes(), properties(record, engine), cases);
  }
  double seconds = 0;
  for (const RunInfo& run : record.runs) seconds += run.seconds;
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"slipcheck\" {} "
      "time=\"{:.3f}\">\n{}</testsuites>\n",
      overall.attributes(), seconds, suites);
}

}  // namespace slipcheck
