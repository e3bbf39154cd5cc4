#include "cli/tests/program.hpp"

#include <fmt/format.h>

#include <sstream>

#include "io/case_file.hpp"
#include "properties/result/folder.hpp"
#include "properties/result/json.hpp"

namespace slipcheck {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

Words midpoint() { return {"--engine", "float:lever_arm=midpoint", "--law", "contact-angular-momentum"}; }

std::string results_in(const fs::path& folder) {
  return format_results({.results = load_results(folder).results});
}

// An engine in the shell that greets and then does this.
std::string shell_engine(const std::string& then) {
  const std::string greeting =
      R"({"protocol":1,"name":"sh","version":"1","precision":"float64","pairs":["plane-sphere"],"features":["restitution"]})";
  return "exec:sh -c " + shell_word("echo " + shell_word(greeting) + "; " + then);
}

Words numbers_in(const std::string& case_text) {
  std::string text = case_text.substr(case_text.find("[law]"));
  std::ranges::replace_if(
      text, [](char c) { return c == '[' || c == ']' || c == ','; }, ' ');
  std::istringstream stream(text);
  Words numbers;
  for (std::string word; stream >> word;) {
    if (word.find_first_not_of("0123456789.e+-") == std::string::npos) numbers.push_back(word);
  }
  return numbers;
}

TEST_F(Program, PassesASoundEngineAndWritesEveryReport) {
  const Ending ending = run({"check", "bouncing-sphere", "--law", "linear-momentum", "--out", "my report"});
  EXPECT_EQ(ending.status, 0) << ending.out;
  EXPECT_EQ(ending.err, "");
  for (const char* file : {"junit.xml", "summary.md", "index.html"})
    EXPECT_TRUE(fs::exists(at("my report") / file));
  const Record record = load_results(at("my report"));
  ASSERT_EQ(record.results.size(), 2);
  EXPECT_EQ(record.results[0].tally.judged + record.results[0].tally.undecided.count, 400);
  EXPECT_EQ(record.results[1].name, "bouncing-sphere");
}

TEST_F(Program, ShrinksTheMidpointFaultToOneBallOnePlaneAndThreeDigits) {
  for (const char* seed : {"1", "2", "3", "4"}) {
    ASSERT_EQ(
        run(Words{"check", "--law", "rolling-end-state", "--trials", "150", "--seed", seed, "--out", seed} +
            midpoint())
            .status,
        1);
    for (const Result& result : load_results(at(seed)).results) {
      const std::string file = at(seed) / result.tally.failures.at(0).simplest.file;
      const Scene scene = read_case(file).scene;
      ASSERT_EQ(scene.bodies.size(), 2);
      EXPECT_EQ(pair_name(scene.bodies[0].shape, scene.bodies[1].shape), "plane-sphere");
      for (const std::string& number : numbers_in(read_file(file))) {
        EXPECT_EQ(std::stod(fmt::format("{:.3g}", std::stod(number))), std::stod(number)) << read_file(file);
      }
      EXPECT_EQ(run({"check", file, "--engine", result.engine}).status, 1);
      EXPECT_EQ(run({"check", file}).status, 0);
    }
  }
}

TEST_F(Program, PrintsAReplayCommandThatWorksWithoutOut) {
  const std::string out = run(Words{"check", "bouncing-sphere", "--trials", "50"} + midpoint()).out;
  EXPECT_THAT(out, HasSubstr("slipcheck check bouncing-sphere --engine float:lever_arm=midpoint"));
  const std::size_t start = out.find("failures/");
  ASSERT_NE(start, std::string::npos);
  const std::string file = out.substr(start, out.find(' ', start) - start);
  EXPECT_EQ(run({"check", file, "--engine", "float:lever_arm=midpoint"}).status, 1);
  EXPECT_EQ(run({"check", "failures", "--engine", "reference"}).status, 0);
}

TEST_F(Program, RefusesBadUsageWithStatus2AndTheCause) {
  const std::string scene =
      "format = 1\n[world]\ndt = 1\nduration = 1\n[[body]]\nname = 'a'\nshape = 'plane'\n[law]\n";
  write_file_atomically(at("law.toml"), scene + "name = 'enrgy'\n");
  write_file_atomically(at("parameter.toml"), scene + "name = 'energy'\nspeed = 1\n");
  fs::create_directory(at("empty"));
  const std::vector<std::pair<Words, const char*>> slips{
      {{}, "expected a command"},
      {{"chek"}, "did you mean 'check'"},
      {{"check", "--egine", "float"}, "did you mean '--engine'"},
      {{"check", "--law", "isotrpy"}, "did you mean 'isotropy'"},
      {{"check", "--engine", "flaot"}, "did you mean 'float'"},
      {{"check", "--engine", "float:leverarm=midpoint"}, "did you mean 'lever_arm'"},
      {{"check", "--engine", "float:friction=piramid"}, "did you mean 'pyramid'"},
      {{"check", "--engine", "float:friction"}, "expected key=value"},
      {{"check", "--engine", "float:friction=cone,friction=none"}, "twice"},
      {{"check", "--engine", "float:contact=soft,friction=patch"}, "no patch form"},
      {{"check", "--engine", "float:impratio=10"}, "without contact=soft"},
      {{"check", "--engine", "float:simd=abacus"}, "abacus"},
      {{"check", "--engine", "reference:iterations=3"}, "option of float"},
      {{"check", "--engine", "mutant:nobody"}, "unknown mutant"},
      {{"check", "--trials", "-1"}, "--trials"},
      {{"check", "--shard", "2/2"}, "from 0 to 1"},
      {{"check", "--update-baseline"}, "needs --baseline"},
      {{"check", "--ratchet"}, "needs --baseline"},
      {{"check", "--baseline", "absent.toml"}, "absent.toml"},
      {{"check", "--out", "law.toml/report"}, "cannot write"},
      {{"check", "energy"}, "use --law energy"},
      {{"check", "empty"}, "no .toml file"},
      {{"check", "law.toml"}, "did you mean 'energy'"},
      {{"check", "parameter.toml"}, "no parameter 'speed'"},
      {{"fuzz"}, "--time"},
      {{"fuzz", "--time", "1,5"}, "found '1,5'"},
      {{"run", "bouncing-sphere", "--format", "xml"}, "json, csv"},
      {{"report", "empty", "--out", "x"}, "results.json"},
      {{"list", "law"}, "did you mean 'laws'"}};
  for (const auto& [words, cause] : slips) {
    const Ending ending = run(words);
    EXPECT_EQ(ending.status, 2) << cause;
    EXPECT_THAT(ending.err, HasSubstr(cause));
  }
}

TEST_F(Program, HasHelpWithExamplesAndLists) {
  for (const char* command : {"check", "diff", "fuzz", "run", "report", "mutants", "list"}) {
    const Ending ending = run({command, "--help"});
    EXPECT_EQ(ending.status, 0);
    EXPECT_THAT(ending.out, HasSubstr(fmt::format("Examples:\n  slipcheck {}", command)));
  }
  EXPECT_THAT(run({"--version"}).out, testing::MatchesRegex("slipcheck [0-9.]+\n"));
  EXPECT_EQ(std::ranges::count(run({"list", "laws"}).out, '\n'), all_laws().size());
  EXPECT_THAT(run({"list", "laws"}).out, StartsWith("free-flight "));
  EXPECT_THAT(run({"list", "cases"}).out, HasSubstr("\npushed-cube "));
  EXPECT_THAT(run({"list", "engines"}).out, HasSubstr("\njolt "));
}

TEST_F(Program, PrintsATrajectoryWithNamesAsText) {
  write_file_atomically(at("drift.toml"),
                        "format = 1\n[world]\ndt = 0.5\nduration = 1.5\ngravity = [0, 0, 0]\n[[body]]\n"
                        "name = '=a,\"b\"'\nshape = 'sphere'\nradius = 1\nmass = 1\nvelocity = [2, 0, 0]\n");
  EXPECT_EQ(run({"run", "drift.toml", "--format", "csv", "--every", "2"}).out,
            R"(step,time,body,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz
0,0,"'=a,""b""",0,0,0,1,0,0,0,2,0,0,0,0,0
2,1,"'=a,""b""",2,0,0,1,0,0,0,2,0,0,0,0,0
3,1.5,"'=a,""b""",3,0,0,1,0,0,0,2,0,0,0,0,0
)");
  EXPECT_EQ(run({"run", "drift.toml", "--every", "9"}).out,
            R"({"format":1,"dt":0.5,"steps":3,"every":9,"bodies":["=a,\u0022b\u0022"],"states":[
[[0,0,0,1,0,0,0,2,0,0,0,0,0]],
[[3,0,0,1,0,0,0,2,0,0,0,0,0]]]}
)");
  EXPECT_EQ(run({"check", "drift.toml"}).status, 3);  // it expects nothing, so it proves nothing
}

TEST_F(Program, ExplainsAnErrorOrSaysWhyItCannot) {
  const Words explain{"explain", "bouncing-sphere", "--engine"};
  const Ending table = run(explain + Words{"float:lever_arm=midpoint"});
  EXPECT_EQ(table.status, 0);
  EXPECT_THAT(table.out, HasSubstr("(+1.52 %): 100.0 % of that is from the contact model."));
  EXPECT_THAT(run(explain + Words{"float:lever_arm=midpoint", "--format", "json"}).out,
              HasSubstr(R"("model":0.0217)"));
  EXPECT_EQ(run(explain + Words{shell_engine("exit 1")}).status, 3);
}

TEST_F(Program, ExportsAStepAndSolvesIt) {
  EXPECT_EQ(run({"export", "pushed-cube", "--step", "150", "--out", "a step.hdf5"}).out,
            "wrote a step.hdf5: 4 contacts\n");
  const Ending solved = run({"solve", "a step.hdf5", "--format", "json"});
  EXPECT_EQ(solved.status, 0);
  EXPECT_THAT(solved.out, testing::ContainsRegex(
                              R"re("r": \[([^,]+, ){11}[^,]+\], "residual": (0|[0-9.]+e-[1-9][0-9])\})re"));
  write_file_atomically(at("cut.hdf5"), read_file(at("a step.hdf5")).substr(0, 2000));
  const Ending refused = run({"solve", "cut.hdf5"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("cut.hdf5: the HDF5 file is cut short or damaged"));
  EXPECT_EQ(run({"export", "pushed-cube", "--step", "300", "--out", "none.hdf5"}).status, 2);
}

TEST_F(Program, NamesTheLineOfABadOrDoubtfulCaseFile) {
  const std::string start =
      "format = 1\nworld = {dt = 1, duration = 1}\n[[body]]\nname = 'a'\nshape = 'plane'\n";
  write_file_atomically(at("my case.toml"), start + "postion = [0, 0, 1]\n");
  for (const char* command : {"check", "run", "explain"}) {
    const Ending ending = run({command, "my case.toml"});
    EXPECT_EQ(ending.status, 2);
    EXPECT_THAT(ending.err, HasSubstr("my case.toml:6: body.postion: unknown key; did you mean 'position'?"));
  }
  write_file_atomically(at("my case.toml"), start + "mass = 1\n");
  const Ending doubtful = run({"run", "my case.toml"});
  EXPECT_EQ(doubtful.status, 0);
  EXPECT_THAT(doubtful.err, HasSubstr("my case.toml:6: body.mass: has no effect"));
}

TEST_F(Program, SavesTheSceneAndTheLogOfACrash) {
  const Words check{"check", "--law", "contact-angular-momentum", "--trials", "2", "--out", "r", "--engine"};
  EXPECT_EQ(run(check + Words{shell_engine("read line; echo 'last words' >&2; exit 7")}).status, 3);
  const Result result = load_results(at("r")).results.at(0);
  EXPECT_EQ(result.verdict, Verdict::error);
  EXPECT_THAT(read_case(at("r") / result.tally.crashes.at(0).file).about, HasSubstr("last words"));
  EXPECT_EQ(run(check + Words{"exec:false"}).status, 3);
  EXPECT_EQ(load_results(at("r")).results.at(0).verdict, Verdict::error);
}

TEST_F(Program, GatesAgainstABaseline) {
  const Words known{"check", "--baseline", "known.toml", "--law", "contact-angular-momentum"};
  ASSERT_EQ(run(known + midpoint() + Words{"--update-baseline"}).status, 0);
  const std::string written = read_file(at("known.toml"));
  EXPECT_EQ(run(known + midpoint() + Words{"--seed", "9"}).status, 0);
  EXPECT_EQ(run(known + midpoint() + Words{"bouncing-sphere"}).status, 1);
  const Ending fixed = run(known);
  EXPECT_EQ(fixed.status, 0);
  EXPECT_THAT(fixed.out, HasSubstr("fixed"));
  EXPECT_EQ(read_file(at("known.toml")), written);
}

TEST_F(Program, ReportsShardsAsTheWholeRun) {
  for (const Words& command :
       {Words{"check", "bouncing-sphere", "oblique-slide", "pushed-cube"}, Words{"fuzz"}}) {
    const Words job = command + midpoint() + Words{"--law", "energy", "--trials", "70", "--out"};
    const std::string name = command[0];
    ASSERT_EQ(run(job + Words{name, "--jobs", "1"}).status, 1);
    run(job + Words{name + "0", "--shard", "0/2"});
    run(job + Words{name + "1", "--shard", "1/2"});
    EXPECT_EQ(run({"report", name + "1", name + "0", "--out", "merged"}).status, 1);
    EXPECT_EQ(results_in(at("merged")), results_in(at(name)));
    const Ending missing = run({"report", name + "0", "--out", "merged"});
    EXPECT_EQ(missing.status, 2);
    EXPECT_THAT(missing.err, HasSubstr("missing shard 1/2"));
  }
  EXPECT_EQ(run({"check", "merged/failures", "--engine", "float:lever_arm=midpoint"}).status, 1);
}

TEST_F(Program, ComparesWithAnEarlierRun) {
  run({"check", "bouncing-sphere", "--out", "before"});
  run({"check", "bouncing-sphere", "--engine", "float:lever_arm=midpoint", "--out", "after"});
  EXPECT_EQ(run({"report", "after", "--compare", "before", "--out", "r"}).status, 1);
  EXPECT_EQ(load_results(at("r")).results.at(0).earlier.value().verdict, Verdict::pass);
}

TEST_F(Program, LeavesAValidReportWhenInterrupted) {
  for (const int signal : {SIGINT, SIGTERM}) {
    for (const char* command : {"check", "fuzz"}) {
      const std::string out = fmt::format("{}{}", command, signal);
      const Ending ending =
          signal_when({command, "--trials", "1e9", "--law", "linear-momentum", "--out", out}, signal,
                      [&] { return fs::exists(at(out)); });
      EXPECT_EQ(ending.status, 3);
      EXPECT_THAT(ending.err, HasSubstr("interrupted"));
      EXPECT_TRUE(load_results(at(out)).runs.at(0).interrupted);
      EXPECT_TRUE(fs::exists(at(out) / "index.html"));
    }
  }
}

TEST_F(Program, ShrinksOnResumeWhatAStopLeftRaw) {
  const Words campaign = Words{"fuzz", "--out", "c"} + midpoint();
  ASSERT_EQ(run(campaign + Words{"--trials", "50"}).status, 1);
  Record stopped = load_results(at("c"));
  Failure& failure = stopped.results.at(0).tally.failures.at(0);
  failure.simplest.saved = failure.worst.saved;
  failure.playback = {};
  save_results(stopped, at("c"));
  ASSERT_EQ(run(campaign + Words{"--trials", "60"}).status, 1);
  const Failure resumed = load_results(at("c")).results.at(0).tally.failures.at(0);
  EXPECT_LT(format_case(resumed.simplest.saved).size(), format_case(failure.worst.saved).size() * 3 / 4);
  EXPECT_FALSE(resumed.playback.steps.empty());
}

TEST_F(Program, RefusesTwoCasesWithOneNameAgainstABaseline) {
  write_file_atomically(at("x/a.toml"), read_file(SLIPCHECK_SOURCE_DIR "/cases/pushed-cube.toml"));
  write_file_atomically(at("y/a.toml"), read_file(SLIPCHECK_SOURCE_DIR "/cases/moving-floor.toml"));
  EXPECT_THAT(run({"check", "x", "y"}).err, HasSubstr("different cases with one name"));
  EXPECT_EQ(run({"check", "x", "y", "--baseline", "b.toml", "--update-baseline"}).status, 2);
}

TEST_F(Program, StopsInTheMiddleOfALongScene) {
  Case endless = read_case(SLIPCHECK_SOURCE_DIR "/cases/pushed-cube.toml");
  endless.scene.world.steps = 1000000;
  write_file_atomically(at("endless.toml"), format_case(endless));
  const Ending ending = signal_when({"check", "endless.toml", "--engine", "reference", "--out", "o"}, SIGINT,
                                    [&] { return fs::exists(at("o")); });
  EXPECT_EQ(ending.status, 3);
  EXPECT_EQ(load_results(at("o")).results.at(0).tally.judged, 0);
}

TEST_F(Program, PointsOutAMistypedNameInAGreeting) {
  const std::string greeting =
      R"({"protocol":1,"name":"a","version":"1","precision":"float64","pairs":["plane-spere"],"features":[]})";
  const Ending ending =
      run({"check", "--law", "energy", "--engine",
           "exec:sh -c " + shell_word("echo " + shell_word(greeting) + "; cat >/dev/null")});
  EXPECT_EQ(ending.status, 3);
  EXPECT_THAT(ending.err, HasSubstr("did you mean 'plane-sphere'?"));
}

TEST_F(Program, JudgesAnEngineWhoseGreetingHasOptionsOfAnotherForm) {
  const std::string greeting =
      R"({"protocol":1,"name":"a","precision":"float64","pairs":[],"options":{"iterations":10}})";
  // It moves a ball as the case below expects.
  const std::string reply = R"({"states":[[[0,0,0,1,0,0,0,2,0,0,0,0,0]],[[1,0,0,1,0,0,0,2,0,0,0,0,0]]]})";
  write_file_atomically(
      at("drift.toml"),
      "format = 1\nworld = {dt = 0.5, duration = 0.5, gravity = [0, 0, 0]}\n"
      "body = [{name = 'b', shape = 'sphere', radius = 1, mass = 1, velocity = [2, 0, 0]}]\n"
      "expect = [{measure = 'b.position.x', value = 1, abs = 0.001}]\n");
  const std::string script =
      fmt::format("echo {}; while read line; do echo {}; done", shell_word(greeting), shell_word(reply));
  const Ending ending = run({"check", "drift.toml", "--engine", "exec:sh -c " + shell_word(script)});
  EXPECT_EQ(ending.status, 0) << ending.out;
  EXPECT_THAT(ending.err,
              HasSubstr("a declares options that cannot be tried as cures: iterations: expected a list"));
  EXPECT_EQ(std::ranges::count(ending.err, '\n'), 1);
}

TEST_F(Program, KeepsItsFailuresWhenKilledAndResumes) {
  const Words campaign = Words{"fuzz", "--out", "c"} + midpoint();
  const auto has_counted_failures = [&] {
    return has_results(at("c")) && load_results(at("c")).results[0].tally.failed > 0;
  };
  EXPECT_EQ(signal_when(campaign + Words{"--time", "100"}, SIGKILL, has_counted_failures).status, -1);
  EXPECT_EQ(run({"check", "c/failures", "--engine", "float:lever_arm=midpoint"}).status, 1);
  const std::int64_t before = load_results(at("c")).results[0].tally.judged;
  const Ending resumed = run(campaign + Words{"--time", "0.5"});
  EXPECT_EQ(resumed.status, 1);
  EXPECT_THAT(resumed.err, HasSubstr("resuming"));
  EXPECT_GE(load_results(at("c")).results[0].tally.judged, before);
}

TEST_F(Program, FailsIfAMutantSurvives) {
  const std::string list = run({"list", "mutants"}).out;
  const Words mutants{"mutants", list.substr(0, list.find(' ')), "--first"};
  const Ending caught = run(mutants);
  EXPECT_EQ(caught.status, 0);
  EXPECT_THAT(caught.out, Not(HasSubstr("SURVIVED")));
  const Ending survived = run(mutants + Words{"--law", "determinism", "--trials", "5"});
  EXPECT_EQ(survived.status, 1);
  EXPECT_THAT(survived.out, HasSubstr("SURVIVED"));
}

}  // namespace
}  // namespace slipcheck
