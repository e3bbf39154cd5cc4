#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "reports/bug_report.hpp"
#include "reports/reports.hpp"
#include "reports/terminal/text.hpp"
#include "reports/tests/records.hpp"
#include "reports/wording.hpp"

namespace slipcheck::reports {
namespace {

Finding finding_of(const Result& result, const std::string& title, const std::string& mechanism) {
  const Failure& failure = result.tally.failures[0];
  Finding finding{.engine = result.engine,
                  .mechanism = mechanism,
                  .title = title,
                  .probed = "friction acts 50 % of the way across the gap",
                  .results = {{result.name, 37}},
                  .example_of = result.name,
                  .example = failure.simplest,
                  .playback = failure.playback};
  for (const double share : {0.03125, 0.03125, 0.39}) finding.sizes.share.add(share);
  return finding;
}

// 25 laws and 25 cases fail, in ten findings with long words for everything.
Record crowded_record() {
  Record record = record_of({});
  for (int i = 0; i < 50; ++i) {
    Result& result = record.results.emplace_back(failing(fmt::format("contact-angular-momentum{}", i)));
    if (i >= 25) result.kind = Kind::case_file;
  }
  for (int i = 0; i < 10; ++i) {
    Finding& finding = record.findings.emplace_back(
        finding_of(record.results[i], fmt::format("Sliding friction turns away from the slip {}", i + 1),
                   "per-axis-mass"));
    for (int other = i; other < 50; other += 10) finding.results[record.results[other].name] = 37;
    finding.cured_by = {"contact_cache=off"};
    finding.rerun = finding.cured = 32;
    finding.traits["a capsule"] = {.trials = 185};
  }
  return record;
}

TEST(Findings, LeadTheTerminalWithSizeCauseCureAndExample) {
  Record record = record_of({failing("spin"), failing("roll")});
  record.findings = {finding_of(record.results[0], "Friction acts off the surface", "lever-arm"),
                     finding_of(record.results[1], "A ball rolls too far", "")};
  record.findings[0].cured_by = {"slop=0"};
  record.findings[0].rerun = record.findings[0].cured = 37;
  record.findings[0].traits["a gap"] = {.trials = 37, .thousandths_by_chance = 3700};
  const std::string text = terminal_summary(record, {}, "out");
  EXPECT_EQ(
      text.substr(0, text.find(" 2  ")),
      "jolt 5.5.0: 1 finding explains 37 of 74 failing trials\n"
      " 1  Friction acts off the surface                             37 trials, 1 law\n"
      "    size     typically 3.1 %, up to 39 %\n"
      "    cause    lever-arm: friction acts 50 % of the way across the gap. Our solver with that fault "
      "gives the same errors\n"
      "    cure     slop=0: with that they all pass\n"
      "    in       spin; mostly with a gap\n"
      "    example  spin: L is off by 0.003 kg m²/s (1.5 %) after 0.51 s\n"
      "    replay   slipcheck check out/failures/spin-3fa9.toml --engine jolt\n");
  EXPECT_HOLDS(text, "cause    unexplained");
  EXPECT_HOLDS(text, "37 of 200 trials failed; finding 2\n");
  EXPECT_HOLDS(text, "FAIL  roll  jolt 5.5.0\n") << "a few results are shown in full";
}

TEST(Findings, TenOfThemFitOneScreenBeyondTheTable) {
  const std::string text = terminal_summary(crowded_record(), {}, "slipcheck-out");
  std::istringstream lines(text);
  int table = 0, rest = 0;
  bool in_table = false;
  for (std::string line; std::getline(lines, line);) {
    EXPECT_LE(columns_in(line), 120U) << line;
    in_table = line.ends_with("(worst error over allowance)") || (in_table && !line.empty());
    ++(in_table ? table : rest);
  }
  EXPECT_LE(rest, 50) << text;
  EXPECT_EQ(table, 1 + 25 + 2) << text;
  EXPECT_HOLDS(text, "10  Sliding friction turns away from the slip 10");
  EXPECT_HOLDS(text, "example  contact-angular-momentum2: L");
  EXPECT_HOLDS(text, "--details shows 50 results in full");
}

TEST(Findings, DetailsAndEnginesWithoutFindingsShowEveryResult) {
  Record record = crowded_record();
  const std::string last = "FAIL  contact-angular-momentum49  jolt 5.5.0\n";
  EXPECT_LACKS(terminal_summary(record, {}, {}), last);
  EXPECT_HOLDS(terminal_summary(record, {.details = true}, {}), last);
  EXPECT_HOLDS(terminal_summary(record, {.details = true}, {}), "example  contact-angular-momentum9: L");
  record.results[40].tally.errors = {1, {{"it hung", 1}}};
  EXPECT_HOLDS(terminal_summary(record, {}, {}), "FAIL  contact-angular-momentum40  jolt 5.5.0\n");
  record.findings.clear();
  EXPECT_HOLDS(terminal_summary(record, {}, {}), last);
}

TEST(Findings, OldOnesDoNotBuryWhatGotWorse) {
  Record record = crowded_record();
  record.runs[0].baseline = "jolt.toml";
  for (Result& result : record.results) {
    result.verdict = Verdict::known;
    result.baseline = {"why"};
  }
  EXPECT_HOLDS(terminal_summary(record, {}, {}), "from the slip 1 ") << "nothing is worse, so all are shown";

  record.results[4].verdict = record.results[6].verdict = Verdict::fail;
  record.findings[4].worse = 12;
  record.results[6].baseline.reset();
  for (const std::string& text : {terminal_summary(record, {}, {}), summary_markdown(record)}) {
    EXPECT_HOLDS(text, "185 trials (12 worse), 3 laws, 2 cases");
    EXPECT_HOLDS(text, "from the slip 7");
    EXPECT_LACKS(text, "from the slip 1");
    EXPECT_HOLDS(text, "8 more findings have no trial that is known to be worse");
  }
}

TEST(Findings, LeadTheSummaryAndAreNamedInJunit) {
  const Record record = crowded_record();
  const std::string summary = summary_markdown(record);
  EXPECT_EQ(summary.find("\n## "), summary.find("\n## Findings"));
  EXPECT_HOLDS(summary, "10 findings explain 1,850 of 1,850 failing trials");
  EXPECT_HOLDS(junit_xml(record), "allowed 0.001 %; finding 3\"");
}

TEST(Sizes, APercentageIsOfTheEffect) {
  EXPECT_EQ(
      measure_text(
          {.error = 0.3, .allowance = 0.01, .unit = "m/s", .expected = 9, .measured = 9.3, .effect = 1.5}),
      "9.00000 -> 9.30000 m/s at step 0; off by 0.3 (20 % of 1.5), allowed 0.01 m/s");
}

TEST(Sizes, TheWorstTrialIsToldApartFromALargerShrunkExample) {
  Record record = record_of({failing("slide")});
  Failure& failure = record.results[0].tally.failures[0];
  failure.worst = {.measure = {.error = 0.018, .unit = "m", .effect = 0.045}, .ratio = 1512};
  failure.simplest.ratio = 4200;
  failure.trials = 30;
  const std::string text = terminal_summary(record, {}, {});
  EXPECT_HOLDS(text, "37 of 200 trials failed; worst 18 mm (40 %)\n");
  EXPECT_HOLDS(text, "off by 18 mm (40 %), 1512 × its allowance; shrinking took an example to 4200 ×");
  EXPECT_HOLDS(summary_markdown(record), "✗ fail 40 %");
  EXPECT_HOLDS(bug_report(record, record.results[0], failure),
               "30 of 200 trials failed this check, and 7 in other ways");
}

}  // namespace
}  // namespace slipcheck::reports
