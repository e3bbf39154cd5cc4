// Baselines and `diff` from the command line, on the float solver with changes put in front of it.

#include <gmock/gmock.h>

#include "cli/tests/program.hpp"
#include "io/case_file.hpp"
#include "properties/baseline/file.hpp"
#include "properties/result/folder.hpp"
#include "properties/result/json.hpp"
#include "properties/result/pairing.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck {
namespace {

using testing::HasSubstr;
using testing::Not;

struct Changes {
  ContactModel model;
  double heavy_friction = 1;                     // the factor on friction in a scene with a body above 100 kg
  std::string without;                           // it declares no pair or feature that has this in its name
  std::function<bool(const Scene&)> declines{};  // it answers `unsupported` to these
};

class ChangedEngine final : public Engine {
 public:
  explicit ChangedEngine(Changes changes)
      : changes_(std::move(changes)), engine_(make_float_engine(changes_.model)) {}

  EngineInfo info() const override {
    EngineInfo info = engine_->info();
    const auto is_dropped = [&](const std::string& name) {
      return !changes_.without.empty() && name.find(changes_.without) != std::string::npos;
    };
    std::erase_if(info.pairs, is_dropped);
    std::erase_if(info.features, is_dropped);
    return info;
  }

  Outcome run(const Scene& given, const RunOptions& options) override {
    if (changes_.declines && changes_.declines(given))
      return {.status = Outcome::Status::unsupported, .reason = "no thanks"};
    Scene scene = given;
    if (std::ranges::max(scene.bodies, {}, &Body::mass).mass > 100)
      scene.world.friction *= changes_.heavy_friction;
    return engine_->run(scene, options);
  }

 private:
  Changes changes_;
  std::unique_ptr<Engine> engine_;
};

const ContactModel at_midpoint{.lever_arm = LeverArm::midpoint};
const ContactModel square_limit{.friction = FrictionModel::pyramid};

class Gating : public Program {
 protected:
  std::string path(const std::string& name) const { return at(name).string(); }

  // Runs the program in this process, with the engines `mine` and `old`, and --out.
  Ending with(const Changes& mine, Words words, const Changes& old = {}) const {
    words = Words{"slipcheck"} + words + Words{"--out", path("out")};
    std::vector<const char*> arguments;
    for (const std::string& word : words) arguments.push_back(word.c_str());
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const int status = run_command_line(static_cast<int>(arguments.size()), arguments.data(),
                                        {{"mine", [=] { return std::make_unique<ChangedEngine>(mine); }},
                                         {"old", [=] { return std::make_unique<ChangedEngine>(old); }}});
    return {status, testing::internal::GetCapturedStdout(), testing::internal::GetCapturedStderr()};
  }

  Ending check(const Changes& mine, const Words& words) const {
    return with(mine, Words{"check", "--engine", "mine", "--no-studies", "--no-findings"} + words);
  }
  Ending gate(const Changes& mine, const Words& words) const {
    return check(mine, words + Words{"--baseline", path("b.toml")});
  }
  Ending diff(const Changes& old, const Changes& mine, const Words& words) const {
    return with(mine, Words{"diff", "--engine", "old", "--engine", "mine", "--no-findings"} + words, old);
  }

  Result result(const std::string& name) const {
    const Record record = load_results(at("out"));
    return record.results.at(std::ranges::find(record.results, name, &Result::name) - record.results.begin());
  }
};

using SlowGating = Gating;

const Words updating{"--update-baseline"};
const Words slides{"--law", "coulomb-slide", "--trials", "200"};
const Words whole{"--trials", "60"};

TEST_F(Gating, CountsWorseAndBetterTrialsInEveryReport) {
  ASSERT_EQ(gate({square_limit}, slides + updating).status, 0);
  EXPECT_THAT(gate({square_limit}, slides).out, HasSubstr("No change against the baseline"));
  EXPECT_THAT(read_file(at("out/results.json")), HasSubstr("\"worse\": 0,\n   \"better\": 0"));
  const Ending worse = gate({square_limit, 0.95}, slides);
  EXPECT_EQ(worse.status, 1);
  EXPECT_THAT(worse.out, HasSubstr("used to pass"));
  const std::string counts =
      std::to_string(pair_trials(result("coulomb-slide")).value().worse) + " trials worse";
  for (const std::string& report : {worse.out, read_file(at("out/summary.md")),
                                    read_file(at("out/junit.xml")), read_file(at("out/index.html"))}) {
    EXPECT_THAT(report, HasSubstr(counts));
  }
}

TEST_F(Gating, PairsShardsAsTheWholeRun) {
  gate({square_limit}, slides + updating);
  gate({square_limit, 0.95}, slides);
  const std::string unsharded = format_results({.results = load_results(at("out")).results});
  for (const std::string shard : {"0", "1"}) {
    gate({square_limit, 0.95}, slides + Words{"--shard", shard + "/2"});
    std::filesystem::rename(at("out"), at(shard));
  }
  EXPECT_EQ(with({}, {"report", path("0"), path("1")}).status, 1);
  EXPECT_EQ(format_results({.results = load_results(at("out")).results}), unsharded);
}

TEST_F(Gating, ComparesACaseExpectationByExpectation) {
  const auto with_velocity = [&](const std::string& velocity, const Words& words) {
    write_file_atomically(at("two.toml"),
                          "format = 1\nworld = {dt = 0.01, duration = 0.1, gravity = [0, 0, 0]}\n"
                          "body = [{name = 'b', shape = 'sphere', radius = 0.1, mass = 1, velocity = " +
                              velocity +
                              "}]\nexpect = [{measure = 'b.velocity.x', value = 2, abs = 0.001},\n"
                              "{measure = 'b.velocity.y', value = 1, abs = 0.001}]\n");
    return gate({}, Words{path("two.toml")} + words);
  };
  ASSERT_EQ(with_velocity("[1, 1, 0]", updating).status, 0);
  EXPECT_EQ(with_velocity("[1, 1, 0]", {}).status, 0);
  const Ending swapped = with_velocity("[2, 0, 0]", {});
  EXPECT_EQ(swapped.status, 1);
  EXPECT_THAT(swapped.out, HasSubstr("b.velocity.y used to hold"));
  EXPECT_EQ(with_velocity("[1, 0.99, 0]", {}).status, 1);  // far less wrong than the first
  EXPECT_EQ(with_velocity("[0, 1, 0]", {}).status, 1);
  EXPECT_THAT(with_velocity("[1.9, 1, 0]", {}).out, HasSubstr("two: improved"));
}

TEST_F(Gating, NamesACaseOrAFailingExpectationThatIsGone) {
  Case wrong = read_case(SLIPCHECK_SOURCE_DIR "/cases/bouncing-sphere.toml");
  write_file_atomically(at("mine/right.toml"), format_case(wrong));
  wrong.expectations.push_back({.measure = wrong.scene.bodies[1].name + ".position.y", .value = 5, .abs = 1});
  write_file_atomically(at("mine/wrong.toml"), format_case(wrong));
  const Words folder{path("mine")};
  ASSERT_EQ(gate({}, folder + updating).status, 0);
  EXPECT_EQ(gate({}, {path("mine/right.toml")}).status, 0);  // to name one case loses no other

  std::filesystem::rename(at("mine/right.toml"), at("mine/wrong.toml"));
  const Ending gone = gate({}, folder);
  EXPECT_EQ(gone.status, 3);
  EXPECT_THAT(gone.out, HasSubstr("gone, though the baseline judged them: right"));
  EXPECT_THAT(gone.out, HasSubstr("wrong: it no longer has the expectation"));
  EXPECT_EQ(result("wrong").verdict, Verdict::pass);
  EXPECT_EQ(gate({}, folder + updating).status, 0);
  EXPECT_EQ(gate({}, folder).status, 0);
}

TEST_F(Gating, ReportsImprovementsAndFailsOnThemUnderTheRatchet) {
  const Words ratchet = slides + Words{"--ratchet"};
  gate({square_limit, 0.5}, slides + updating);
  EXPECT_EQ(gate({square_limit, 0.5}, ratchet).status, 0);
  for (const auto& [engine, word] :
       {std::pair(Changes{square_limit}, "improved"), std::pair(Changes{}, "fixed")}) {
    const Ending plain = gate(engine, slides);
    EXPECT_EQ(plain.status, 0);
    EXPECT_THAT(plain.out, HasSubstr(std::string("coulomb-slide: ") + word));
    const Ending stale = gate(engine, ratchet);
    EXPECT_EQ(stale.status, 1);
    EXPECT_THAT(stale.out, HasSubstr("The baseline is stale"));
    EXPECT_THAT(read_file(at("out/junit.xml")), HasSubstr("failures=\"1\""));
    EXPECT_EQ(gate(engine, ratchet + updating).status, 0);
    EXPECT_EQ(gate(engine, ratchet).status, 0);
  }
}

TEST_F(SlowGating, NamesTheShapesLawsAndCasesThatAreNoLongerJudged) {
  ASSERT_EQ(gate({}, whole + updating).status, 0);
  const Ending lost = gate({.without = "capsule"}, whole);
  EXPECT_EQ(lost.status, 3);
  EXPECT_THAT(lost.out, HasSubstr("no longer declares box-capsule"));
  EXPECT_THAT(lost.out, Not(HasSubstr("No change")));
  EXPECT_THAT(result("capsules-cross").lost, HasSubstr("no longer judged"));
  for (const char* file : {"out/summary.md", "out/junit.xml", "out/index.html"})
    EXPECT_THAT(read_file(at(file)), HasSubstr("no longer declares"));
  EXPECT_EQ(gate({.without = "restitution"}, whole).status, 3);
  EXPECT_THAT(result("restitution").lost, HasSubstr("no longer judged"));

  EXPECT_THAT(gate({.without = "capsule"}, whole + updating).out,
              HasSubstr("removed from the gate: box-capsule"));
  EXPECT_EQ(gate({.without = "capsule"}, whole).status, 0);
}

TEST_F(SlowGating, WantsContactAndMostTrialsJudgedWithoutABaseline) {
  const Ending no_pairs = check({.without = "-"}, whole);
  EXPECT_EQ(no_pairs.status, 3);
  EXPECT_THAT(no_pairs.out, HasSubstr("no judged trial had bodies that can touch"));
  EXPECT_EQ(check({.without = "-"}, {"free-flight-precession"}).status, 0);  // no contact was asked for

  // Steps are spread over 0.5 to 20 ms, evenly in their logarithm.
  const auto above = [](double dt) {
    return Changes{.declines = [=](const Scene& scene) { return scene.world.dt > dt; }};
  };
  const Words momentum{"--law", "linear-momentum"};
  EXPECT_EQ(check(above(0.01), momentum).status, 0);
  EXPECT_THAT(check(above(0.001), momentum).out, HasSubstr("of the 400 trials sent to it were judged"));
  EXPECT_EQ(check(above(0.001), momentum).status, 3);
  check(above(0.00055), momentum);
  EXPECT_GT(result("linear-momentum").tally.judged, 0);
  EXPECT_EQ(result("linear-momentum").verdict, Verdict::undecided);
}

TEST_F(SlowGating, HoldsBackWhatIsNewerThanTheBaselineUntilItIsUpdated) {
  // The baseline of an earlier release, which lacked two things that this engine fails, and capsules.
  gate({.model = at_midpoint, .without = "capsule"}, whole + updating);
  Baseline earlier = parse_baseline(read_file(at("b.toml")), "b.toml");
  for (const auto& newer :
       {std::pair(Kind::law, "rolling-end-state"), std::pair(Kind::case_file, "bouncing-sphere")}) {
    ASSERT_EQ(earlier.scopes.at(0).judged.erase(newer), 1);
    ASSERT_EQ(std::erase_if(earlier.entries,
                            [&](const BaselineEntry& entry) { return entry.name == newer.second; }),
              1);
  }
  write_file_atomically(at("b.toml"), format_baseline(earlier));

  const Ending upgraded = gate({at_midpoint}, whole + Words{"--ratchet"});
  EXPECT_EQ(upgraded.status, 0) << upgraded.out;
  EXPECT_THAT(upgraded.out,
              HasSubstr("not yet gated until --update-baseline:\n  laws: rolling-end-state\n  cases: "
                        "bouncing-sphere\n  shape pairs and features: box-capsule"));
  EXPECT_TRUE(pair_trials(result("energy")));  // the same scenes, without capsules
  with({at_midpoint}, {"fuzz", "--engine", "mine", "--trials", "8", "--baseline", path("b.toml")});
  EXPECT_EQ(result("rolling-end-state").tally.sent, 0);
  EXPECT_FALSE(result("rolling-end-state").gated);
  EXPECT_EQ(gate({at_midpoint}, {"bouncing-sphere"}).status, 1);  // what is named is judged

  gate({at_midpoint}, whole + updating + Words{"--law", "energy"});
  EXPECT_EQ(read_file(at("b.toml")), format_baseline(earlier));  // a part of the gate widens nothing
  EXPECT_THAT(gate({at_midpoint}, whole + updating).out, HasSubstr("added to the gate: box-capsule"));
  EXPECT_THAT(gate({at_midpoint}, whole).out, Not(HasSubstr("not yet gated")));
  EXPECT_EQ(result("rolling-end-state").verdict, Verdict::known);
}

TEST_F(SlowGating, GatesEveryLawWithABaselineThatWasWrittenForOne) {
  gate({square_limit}, slides + updating);
  EXPECT_EQ(gate({square_limit}, whole).status, 1);
  EXPECT_EQ(result("cone-clamp").verdict, Verdict::fail);
}

TEST_F(Gating, RefusesABaselineThatIsOfNoUseBeforeTheRun) {
  const Words endless{"check", "--trials", "1e9", "--baseline"};
  write_file_atomically(at("b.toml"),
                        "format = 1\n[[known]]\nengine = 'jolt'\nlaw = 'energy'\nreason = ''\n");
  const Ending other = run(endless + Words{"b.toml"});
  EXPECT_EQ(other.status, 2);
  EXPECT_THAT(other.err, HasSubstr("matches no engine of this run: it is for 'jolt', not 'float'"));
  EXPECT_THAT(run(endless + Words{"o/results.json", "--update-baseline", "--out", "o"}).err,
              HasSubstr("would overwrite"));
  const Ending unwritable = run(endless + Words{"b.toml/c.toml", "--update-baseline"});
  EXPECT_EQ(unwritable.status, 2);
  EXPECT_THAT(unwritable.err, HasSubstr("b.toml/c.toml: cannot write"));
}

TEST_F(Gating, KeepsBothOfTwoUpdatesAtOnce) {
  std::vector<pid_t> runs;
  for (const char* friction : {"pyramid", "none", "patch", "cone"}) {
    runs.push_back(start({"check", "--engine", std::string("float:friction=") + friction, "--law",
                          "coulomb-slide", "--baseline", "b.toml", "--update-baseline"}));
  }
  for (const pid_t child : runs) EXPECT_EQ(wait_for(child).status, 0);
  EXPECT_EQ(engines_in(parse_baseline(read_file(at("b.toml")), "b.toml")).size(), runs.size());
}

TEST_F(Gating, DiffShrinksToASceneThatTheOldPassesAndTheNewFails) {
  for (const char* seed : {"1", "7"}) {
    const Words trials = slides + Words{"--seed", seed};
    EXPECT_EQ(diff({square_limit}, {square_limit}, trials).status, 0);
    EXPECT_EQ(diff({square_limit}, {}, trials).status, 0);
    EXPECT_EQ(result("coulomb-slide").verdict, Verdict::fixed);
    for (const ContactModel& model : {square_limit, ContactModel{}}) {
      ASSERT_EQ(diff({model}, {model, 0.95}, trials).status, 1);
      const Failure shown = result("coulomb-slide").tally.failures.at(0);
      EXPECT_LT(format_case(shown.simplest.saved).size(), format_case(shown.worst.saved).size() * 3 / 4);
      write_file_atomically(at("shrunk.toml"), read_file(at("out") / shown.simplest.file));
      EXPECT_EQ(check({model}, {path("shrunk.toml")}).status, 0);
      EXPECT_EQ(check({model, 0.95}, {path("shrunk.toml")}).status, 1);
    }
  }
}

TEST_F(Gating, DiffComparesCasesAndWhatBothEnginesCanRun) {
  EXPECT_EQ(diff({}, {at_midpoint}, {"bouncing-sphere"}).status, 1);
  EXPECT_EQ(diff({at_midpoint}, {at_midpoint}, {"bouncing-sphere"}).status, 0);
  EXPECT_EQ(diff({at_midpoint}, {}, {"bouncing-sphere"}).status, 0);
  const Ending gained = diff({.model = square_limit, .without = "sphere"}, {square_limit}, slides);
  EXPECT_EQ(gained.status, 0);
  EXPECT_THAT(gained.out, HasSubstr("Not compared, since the old engine lacks them"));
  EXPECT_EQ(diff({}, {.without = "sphere"}, slides).status, 3);
  const auto is_heavy = [](const Scene& scene) {
    return std::ranges::max(scene.bodies, {}, &Body::mass).mass > 100;
  };
  EXPECT_EQ(diff({.declines = is_heavy}, {.heavy_friction = 0.9}, slides).status,
            0);  // nothing to be worse than
  EXPECT_EQ(result("coulomb-slide").verdict, Verdict::known);
  const Changes declines_all{.declines = [](const Scene& /*scene*/) { return true; }};
  EXPECT_EQ(diff({}, declines_all, slides).status, 3);
  EXPECT_EQ(diff(declines_all, {square_limit}, slides).status, 3);
  EXPECT_EQ(run({"diff", "--engine", "float", "--engine", "float", "--law", "stiction"}).status, 0);
  EXPECT_EQ(run({"diff", "--engine", "exec:false", "--engine", "float"}).status, 3);
  EXPECT_THAT(run({"diff", "--engine", "float"}).err, HasSubstr("two engines"));
}

}  // namespace
}  // namespace slipcheck
