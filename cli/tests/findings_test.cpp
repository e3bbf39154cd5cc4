// Findings as a user's script sees them, on the float solver with two known faults.

#include <nlohmann/json.hpp>

#include "cli/tests/program.hpp"
#include "properties/baseline/file.hpp"

namespace slipcheck {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;
using testing::Not;

using TrialsByCause = std::map<std::string, int>;

const std::string two_faults = "float:lever_arm=midpoint,friction=pyramid";
const Words two_laws{"--law", "rolling-end-state", "--law", "coulomb-slide"};

Words on_two_faults(const std::string& command, const std::string& out, const std::string& trials = "60") {
  return Words{command, "--engine", two_faults, "--trials", trials, "--out", out} + two_laws;
}

auto are_the_two_faults() { return ElementsAre(Key("lever-arm"), Key("square-friction-limit")); }

class Findings : public Program {
 protected:
  json results_json(const std::string& folder) const {
    return json::parse(read_file(at(folder) / "results.json"));
  }

  TrialsByCause causes_in(const std::string& folder) const {
    TrialsByCause causes;
    for (const json& finding : results_json(folder).value("findings", json::array())) {
      const json& mechanism = finding.at("mechanism");
      causes[mechanism.is_null() ? "" : mechanism.get<std::string>()] += finding.at("trials").get<int>();
    }
    return causes;
  }

  void expect_every_failure_counted_once(const std::string& folder) const {
    const json all = results_json(folder);
    int failing = 0;
    int counted = 0;
    for (const json& result : all.at("results")) failing += result.at("failed").get<int>();
    for (const json& finding : all.at("findings")) counted += finding.at("trials").get<int>();
    EXPECT_GT(failing, 0);
    EXPECT_EQ(counted, failing) << folder;
  }

  // Runs `report` on the results in "sound", with one value of their first finding replaced.
  Ending report_with(const std::string& pointer, const json& value) const {
    json changed = results_json("sound");
    changed.at("findings").at(0).at(json::json_pointer(pointer)) = value;
    write_file_atomically(at("changed/results.json"), changed.dump());
    return run({"report", "changed", "--out", "report"});
  }
};

TEST_F(Findings, HaveTheirFieldsAndExamplesThatReplay) {
  const Ending ending = run(on_two_faults("check", "o") + Words{"bouncing-sphere"});
  ASSERT_EQ(ending.status, 1);
  EXPECT_LT(ending.out.find("square-friction-limit"), ending.out.find("FAIL"));
  EXPECT_THAT(causes_in("o"), are_the_two_faults());
  expect_every_failure_counted_once("o");

  const json findings = results_json("o").at("findings");
  for (const json& finding : findings) {
    EXPECT_EQ(finding.at("engine"), two_faults);
    EXPECT_EQ(finding.at("cured_by"), json::array());
    const Words results = finding.at("mechanism") == "lever-arm"
                              ? Words{"rolling-end-state", "bouncing-sphere"}
                              : Words{"coulomb-slide"};
    EXPECT_EQ(finding.at("results").get<Words>(), results);
    const auto example = finding.at("example").get<std::string>();
    EXPECT_THAT(example, testing::StartsWith("failures/"));
    EXPECT_EQ(run({"check", "o/" + example, "--engine", two_faults, "--no-findings"}).status, 1);
    EXPECT_EQ(run({"check", "o/" + example}).status, 0);
  }
}

TEST_F(Findings, HaveANullMechanismIfNoneIsKnown) {
  ASSERT_EQ(
      run({"check", "--engine", "mutant:state-leak", "--law", "determinism", "--trials", "10", "--out", "o"})
          .status,
      1);
  const json finding = results_json("o").at("findings").at(0);
  EXPECT_TRUE(finding.at("mechanism").is_null());
  EXPECT_EQ(finding.at("cured_by"), json::array());
  expect_every_failure_counted_once("o");
}

TEST_F(Findings, StandInForTheLongListingUnlessItIsAskedFor) {
  const Words many =
      on_two_faults("check", "o", "30") +
      Words{"--law", "contact-angular-momentum", "--law",           "isotropy",     "--law", "cone-clamp",
            "--law", "max-dissipation",          "bouncing-sphere", "oblique-slide"};
  const std::string in_full = "\nFAIL  coulomb-slide";
  const std::string brief = run(many).out;
  EXPECT_THAT(brief, HasSubstr("findings explain"));
  EXPECT_THAT(brief, HasSubstr("--details shows"));
  EXPECT_THAT(brief, Not(HasSubstr(in_full)));

  const std::string detailed = run(many + Words{"--details"}).out;
  EXPECT_THAT(detailed, HasSubstr("findings explain"));
  EXPECT_THAT(detailed, HasSubstr(in_full));

  const Ending without = run(many + Words{"--no-findings"});
  EXPECT_EQ(without.status, 1);
  EXPECT_THAT(without.out, Not(HasSubstr("findings explain")));
  EXPECT_THAT(without.out, HasSubstr(in_full));
  EXPECT_THAT(causes_in("o"), IsEmpty());
}

TEST_F(Findings, GiveABaselineItsReasonsAndAreThenSoughtOnlyOnRequest) {
  const Words gate = on_two_faults("check", "o") + Words{"--baseline", "b.toml"};
  ASSERT_EQ(run(gate + Words{"--update-baseline"}).status, 0);
  std::map<std::string, std::string> reasons;
  for (const BaselineEntry& entry : parse_baseline(read_file(at("b.toml")), "b.toml").entries)
    reasons[entry.name] = entry.known.reason;
  EXPECT_THAT(reasons["rolling-end-state"], HasSubstr("(lever-arm)"));
  EXPECT_THAT(reasons["coulomb-slide"], HasSubstr("(square-friction-limit)"));

  EXPECT_EQ(run(gate).status, 0);
  EXPECT_THAT(causes_in("o"), IsEmpty());
  EXPECT_EQ(run(gate + Words{"--findings"}).status, 0);
  EXPECT_THAT(causes_in("o"), are_the_two_faults());
}

TEST_F(Findings, ReplaceOnlyAReasonThatWasNone) {
  const Words update = on_two_faults("check", "o") + Words{"--baseline", "b.toml", "--update-baseline"};
  run(update + Words{"--no-findings"});
  std::string text = read_file(at("b.toml"));
  text.insert(text.find('"', text.find("Not yet explained")), ", but see my notes");
  write_file_atomically(at("b.toml"), text);
  EXPECT_THAT(run(update + Words{"--findings"}).out, HasSubstr("explained law"));
  const Baseline after = parse_baseline(read_file(at("b.toml")), "b.toml");
  EXPECT_THAT(after.entries.at(0).known.reason, testing::EndsWith("my notes"));
  EXPECT_THAT(after.entries.at(1).known.reason, Not(HasSubstr("Not yet")));
}

TEST_F(Findings, OfADiffAreThoseOfTheNewEngine) {
  const Words engines{"--engine", "float:lever_arm=midpoint", "--engine", two_faults};
  ASSERT_EQ(run(Words{"diff", "--trials", "60", "--out", "o"} + engines + two_laws).status, 1);
  EXPECT_THAT(causes_in("o"), are_the_two_faults());
  const json findings = results_json("o").at("findings");
  for (const json& finding : findings) {
    EXPECT_EQ(finding.at("engine"), two_faults);
    EXPECT_EQ(finding.at("worse") > 0, finding.at("mechanism") == "square-friction-limit");
  }
}

TEST_F(Findings, OfShardsAddUpToThoseOfTheWholeRun) {
  for (const std::string command : {"check", "fuzz"}) {
    ASSERT_EQ(run(on_two_faults(command, command, "100")).status, 1);
    for (const std::string shard : {"0", "1"})
      run(on_two_faults(command, command + shard, "100") + Words{"--shard", shard + "/2"});
    ASSERT_EQ(run({"report", command + "0", command + "1", "--out", "merged"}).status, 1);
    EXPECT_THAT(causes_in(command), are_the_two_faults());
    EXPECT_EQ(causes_in("merged"), causes_in(command));
    expect_every_failure_counted_once("merged");
  }
}

TEST_F(Findings, OfAResumedCampaignHoldItsEarlierTrialsToo) {
  run(on_two_faults("fuzz", "unbroken", "100"));
  run(on_two_faults("fuzz", "resumed", "60"));
  EXPECT_THAT(run(on_two_faults("fuzz", "resumed", "100")).err, HasSubstr("resuming"));
  EXPECT_THAT(causes_in("resumed"), are_the_two_faults());
  EXPECT_EQ(causes_in("resumed"), causes_in("unbroken"));
  run(on_two_faults("fuzz", "resumed", "110") + Words{"--no-findings"});
  EXPECT_THAT(causes_in("resumed"), IsEmpty());
}

TEST_F(Findings, NameBothOfTwoCombinedMutants) {
  const Words check{"check",    "--law", "coulomb-slide", "--law", "restitution",
                    "--trials", "40",    "--out",         "o",     "--engine"};
  ASSERT_EQ(run(check + Words{"mutant:friction-2-percent-high+restitution-2-percent-low"}).status, 1);
  EXPECT_THAT(causes_in("o"), ElementsAre(Key("friction-scale"), Key("restitution-scale")));
  const Ending mistyped = run(check + Words{"mutant:creep+nobody"});
  EXPECT_EQ(mistyped.status, 2);
  EXPECT_THAT(mistyped.err, HasSubstr("unknown mutant 'nobody'"));
}

TEST_F(Findings, FromAFileStayTextInEveryReport) {
  run(on_two_faults("check", "sound"));
  const std::string markup = "</script><img src=x onerror=alert(1)>\x1b[2J";
  for (const char* pointer : {"/title", "/mechanism", "/probed", "/scene/measure/quantity"}) {
    SCOPED_TRACE(pointer);
    const Ending ending = report_with(pointer, markup);
    ASSERT_EQ(ending.status, 1) << ending.err;
    EXPECT_THAT(ending.out, HasSubstr("onerror"));
    EXPECT_THAT(ending.out, Not(HasSubstr("\x1b[2J")));
    for (const char* file : {"index.html", "summary.md", "junit.xml"})
      EXPECT_THAT(read_file(at("report") / file), Not(HasSubstr("</script><img"))) << file;
  }
}

TEST_F(Findings, FromAFileAreRefusedForAStrayPathOrAnAbsurdCount) {
  run(on_two_faults("check", "sound"));
  const std::vector<std::pair<std::string, json>> changes{
      {"/scene/file", "../stray.toml"},
      {"/scene/file", "failures/../../stray.toml"},
      {"/scene/file", at("stray.toml").string()},
      {"/trials_by_result/coulomb-slide", -1},
      {"/trials_by_result/coulomb-slide", 1e300},
      {"/trials_by_result/coulomb-slide", std::uint64_t{1} << 63U},
      {"/sizes/share/bins", {{"2000000000", 1}}}};
  for (const auto& [pointer, value] : changes) {
    const Ending ending = report_with(pointer, value);
    EXPECT_EQ(ending.status, 2) << value;
    EXPECT_THAT(ending.err, HasSubstr("$.findings[0]"));
  }
  // This field only repeats the scene's file for other readers.
  EXPECT_EQ(report_with("/example", "../stray.toml").status, 1);
  EXPECT_THAT(read_file(at("report/results.json")), Not(HasSubstr("stray")));
  EXPECT_FALSE(std::filesystem::exists(at("stray.toml")));
}

}  // namespace
}  // namespace slipcheck
