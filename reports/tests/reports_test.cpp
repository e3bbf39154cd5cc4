#include "reports/reports.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "io/files.hpp"
#include "io/text/text.hpp"
#include "reports/escape.hpp"
#include "reports/overview.hpp"
#include "reports/tests/records.hpp"
#include "reports/wording.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::reports {
namespace {

namespace fs = std::filesystem;

// A record with `text` wherever text from outside can stand.
Record record_full_of(const std::string& text) {
  Result result = failing(text);
  result.engine = result.note = result.statement = result.conditions = result.allowance = result.driver =
      text;
  result.source = text;
  result.required_regimes = {text};
  result.baseline = {text};
  result.tally.samples = {{0, 1, 2}};
  Example& example = result.tally.failures[0].simplest;
  example.file = example.saved.about = example.saved.scene.bodies[0].name = text;
  example.measure.quantity = example.measure.unit = example.measure.contact = example.measure.cause = text;
  Playback& playback = result.tally.failures[0].playback;
  playback.twin = {example.saved.scene, text, playback.engine};
  result.tally.crashes = {{0, example.saved, text, text, text}};
  const Study study{
      text, text, text, text, Study::Kind::lines, {text}, {text}, {{text, false, {1}, {1}, {text}}}};
  return {{{.command_line = text, .baseline = text, .version = text, .build = text, .cpu = text}},
          {{text, {text, text, Precision::float32, {text}, {text}}, {study}}},
          {result},
          {{.engine = text,
            .mechanism = text,
            .cured_by = {text},
            .title = text,
            .probed = text,
            .results = {{text, 37}},
            .worse = 1,
            .traits = {{text, {.trials = 37}}},
            .example_of = text,
            .example = example,
            .playback = playback}},
          text};
}

TEST(Terminal, AFailureSaysWhatWhereWhyAndHowToReplay) {
  const Record record = record_of({failing("spin")});
  EXPECT_EQ(terminal_result(record, record.results[0], {}, "out"),
            "FAIL  spin  jolt 5.5.0\n"
            "  law       a ball keeps m v R + I ω\n"
            "  measured  L: 0.200000 -> 0.203024 kg m²/s (+1.51 %) at step 101; allowed 0.001 %\n"
            "  contact   gap 11.49 mm\n"
            "  cause     fits |J_t| gap / 2\n"
            "  replay    slipcheck check out/failures/spin-3fa9.toml --engine jolt\n"
            "  trials    37 of 200 trials failed; the worst is 1512 × its allowance\n");
}

TEST(Terminal, ColumnsAlignAndPassingCasesShareARow) {
  Result declined{.name = "restitution", .engine = "jolt", .verdict = Verdict::unsupported};
  declined.tally.unsupported = {200, {{"no bounce", 200}}};
  Result example = passing("example", 0.5);
  example.kind = Kind::case_file;
  EXPECT_EQ(terminal_summary(record_of({passing("rest"), declined, example, example}), {}, {}),
            "jolt 5.5.0  (worst error over allowance)\n"
            "  pass         rest            0.25  200 trials\n"
            "  unsupported  restitution           no bounce\n"
            "  pass         2 cases          0.5\n"
            "\n"
            "Passed: 3 pass, 1 unsupported (seed 7, 1.5 s)\n");
}

TEST(Terminal, HasColourOnlyOnATerminalWithoutNoColor) {
  const int master = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_TRUE(master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0);
  std::FILE* const terminal = fdopen(open(ptsname(master), O_WRONLY | O_NOCTTY), "w");
  std::FILE* const file = std::tmpfile();
  setenv("TERM", "xterm", 1);
  setenv("NO_COLOR", "", 1);
  EXPECT_TRUE(style_of(terminal).colour);
  EXPECT_FALSE(style_of(file).colour);
  setenv("NO_COLOR", "1", 1);
  EXPECT_FALSE(style_of(terminal).colour);
  EXPECT_HOLDS(terminal_summary(record_of({failing("spin")}), {true}, {}), "\x1b[1;31mFAIL");
  std::fclose(terminal);
  std::fclose(file);
  close(master);
}

TEST(Wording, ARatioAboveOneNeverReadsAsOne) {
  EXPECT_EQ(ratio_text(1.0001), "1.01");
  EXPECT_EQ(ratio_text(1), "1");
  EXPECT_EQ(ratio_text(2.5e-7), "2.5e-7");
  EXPECT_EQ(ratio_text(unbounded_ratio), "∞");
}

TEST(Wording, ValuesShowTheDigitsInWhichTheyDiffer) {
  EXPECT_HOLDS(measure_text({.error = 2e-9, .allowance = 1e-9, .expected = 1, .measured = 1 + 2e-9}),
               "1.0000000000 -> 1.0000000020");
  EXPECT_EQ(measure_text({.error = 0.5, .allowance = 0.1, .step = 3, .unit = "m", .measured = 0.5}),
            "0 -> 0.500000 m at step 3; off by 0.5, allowed 0.1 m");
  EXPECT_EQ(measure_text({.error = NAN, .step = 3, .measured = NAN}), "not finite at step 3");
}

TEST(Overview, WhatWasNotJudgedIsNoPass) {
  const Record record = record_of({{.name = "rest", .engine = "jolt", .verdict = Verdict::undecided}});
  EXPECT_EQ(headline_of(record).title, "Nothing was judged");
  EXPECT_HOLDS(junit_xml(record), "<skipped message=\"undecided\" />");
  EXPECT_HOLDS(summary_markdown(record), "| rest | ? undecided |");
  EXPECT_HOLDS(index_html(record), "<small>undecided</small>");
  EXPECT_HOLDS(index_html({}), "Nothing was judged");
}

TEST(Overview, ChangesAgainstABaselineAreNewGrownOrFixed) {
  Record record =
      record_of({passing("mended"), failing("new"), failing("grown"), failing("old"), passing("sound")});
  record.runs[0].baseline = "jolt.toml";
  record.results[0].verdict = Verdict::fixed;
  record.results[3].verdict = Verdict::known;
  for (const int listed : {0, 2, 3}) record.results[listed].baseline = {"why"};
  EXPECT_HOLDS(terminal_summary(record, {}, {}),
               "Changes against the baseline:\n"
               "  new: new failure, at 1512 × the allowance\n"
               "  grown: worse than before\n"
               "  mended: fixed\n\n");
}

TEST(Overview, ChangesAgainstAnEarlierRunLeaveOutNoise) {
  Record record =
      record_of({passing("mended"), passing("noise", 0.01), passing("closer", 0.9), failing("broke")});
  record.compared_with = "old";
  record.results[0].earlier = {Verdict::fail, 3};
  record.results[1].earlier = {Verdict::pass, 0.001};
  record.results[2].earlier = record.results[3].earlier = {Verdict::pass, 0.2};
  EXPECT_HOLDS(terminal_summary(record, {}, {}),
               "Changes against the run in old:\n"
               "  closer: the error grew: 0.2 -> 0.9 × the allowance\n"
               "  broke: was pass, now fail: 0.2 -> 1512 × the allowance\n"
               "  mended: was fail, now pass: 3 -> 0.25 × the allowance\n\n");
}

TEST(Escape, SpellsOutWhatWouldSteerAReader) {
  EXPECT_EQ(one_line("a\x1b[2J\xc2\x9b\xe2\x80\xae\xe2\x80\xac\r\nω\xff"),
            "a\\x1b[2J\\x9b\\u202e\\u202c ω\xef\xbf\xbd");
  EXPECT_EQ(escape_markdown("<b>|[x](y)`@me"), "&lt;b&gt;\\|\\[x\\](y)\\`\\@me");
  EXPECT_EQ(code_block("````", "text"), "`````text\n````\n`````\n");
  EXPECT_EQ(clipped("aω", 2), "a…");
}

TEST(Escape, NoFormatCarriesControlCharactersOrInvalidBytes) {
  const Record record = record_full_of(std::string("\x1b]0;title\a\r\xff\xc3\xef\xbf\xbe") + '\0');
  for (const std::string& output :
       {terminal_summary(record, {}, {}), junit_xml(record), summary_markdown(record), index_html(record)}) {
    EXPECT_TRUE(output == valid_utf8(output));
    EXPECT_EQ(output.find_first_of(std::string("\x1b\a\r") + '\0'), std::string::npos);
    EXPECT_LACKS(output, "\xef\xbf\xbe");
    EXPECT_HOLDS(output, "x1b]0;title");
  }
}

TEST(Escape, MarkupInAnyFieldStaysText) {
  const Record record = record_full_of("</script><hostile a=\"{{{style}}}\">");
  for (const std::string& output : {junit_xml(record), index_html(record)}) {
    EXPECT_EQ(output.find("<hostile"), std::string::npos);
  }
  EXPECT_HOLDS(index_html(record), "&lt;/script&gt;&lt;hostile a=&quot;{{{style}}}&quot;&gt;");
  // XML needs no escape for '>' in an attribute, nor for a quote between tags.
  EXPECT_HOLDS(junit_xml(record), "name=\"&lt;/script>&lt;hostile a=&quot;{{{style}}}&quot;>\"");
  EXPECT_HOLDS(junit_xml(record), "&lt;/script&gt;&lt;hostile a=\"{{{style}}}\"&gt;");
}

TEST(Summary, StaysUnderAMebibyteAndSaysWhatItLeftOut) {
  Record record = record_full_of(std::string(5000, '<'));
  record.runs.resize(100, record.runs[0]);
  record.results.resize(300, record.results[0]);
  for (std::size_t i = 0; i < record.results.size(); ++i) {
    record.results[i].kind = i % 2 == 0 ? Kind::law : Kind::case_file;
    record.results[i].verdict = i % 3 == 0 ? Verdict::known : Verdict::fail;
  }
  const std::string summary = summary_markdown(record);
  EXPECT_LT(summary.size(), 1U << 20U);
  EXPECT_GT(summary.size(), 1U << 19U);
  EXPECT_HOLDS(summary, "more left out");
}

TEST(Page, ThinsAnimationsToStayUnderTenMegabytes) {
  Result result = failing("pile");
  Failure& failure = result.tally.failures[0];
  Scene& scene = failure.simplest.saved.scene;
  scene.bodies.resize(1000, scene.bodies[0]);
  const Frame frame(1000, {{1.2345, 2.3456, 3.4567}, {0.5001, 0.4999, 0.5002, 0.4998}, {1.23, 2.34, 3.45}});
  failure.playback.engine.frames.clear();
  failure.playback.steps.clear();
  for (int step = 0; step < 120; ++step) {
    failure.playback.steps.push_back(step);
    failure.playback.engine.frames.push_back(frame);
  }
  failure.playback.reference = failure.playback.engine;
  const std::string page = index_html(record_of({result}));
  EXPECT_LT(page.size(), 10'000'000U);
  EXPECT_NE(page.find(",100,101,105,"), std::string::npos) << "the failing step must stay";
}

// A cap on file size refuses writes as a full disk does, and only the page is large enough to meet it.
TEST(Files, AFullDiskIsAnErrorAndLeavesTheEarlierReportWhole) {
  const fs::path folder = fs::path(testing::TempDir()) / ("slipcheck-reports-" + std::to_string(getpid()));
  const Record before = record_of({passing("rest")});
  write_reports(before, "before", folder);

  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit capped{50'000, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &capped);
  EXPECT_THROW(write_reports(record_of({failing("rest")}), "after", folder), InputError);
  setrlimit(RLIMIT_FSIZE, &usual);

  EXPECT_EQ(read_file(folder / "results.json"), "before");
  EXPECT_EQ(read_file(folder / "junit.xml"), junit_xml(before));
  EXPECT_EQ(read_file(folder / "summary.md"), summary_markdown(before));
  EXPECT_TRUE(read_file(folder / "index.html") == index_html(before));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 4);
  fs::remove_all(folder);
}

}  // namespace
}  // namespace slipcheck::reports
