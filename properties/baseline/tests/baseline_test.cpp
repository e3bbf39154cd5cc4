#include <fmt/format.h>
#include <gmock/gmock.h>

#include "properties/baseline/digest.hpp"
#include "properties/baseline/file.hpp"
#include "properties/baseline/precedent.hpp"
#include "properties/baseline/update.hpp"
#include "properties/gate/gate.hpp"
#include "properties/result/pairing.hpp"
#include "properties/result/verdict.hpp"
#include "properties/tests/coasting.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using testing::ThrowsMessage;
using toy::coasting;
using toy::drag;

// The toy law against a baseline that has been through its file.
Record check(const Baseline& baseline, const toy::Tamper& tamper, const Settings& settings = {}) {
  const EngineUnderTest target = toy::target(tamper);
  const GatePlan plan{.laws = {&coasting()}, .shrink = Shrink::news};
  Record record{.runs = {{.command = "check",
                          .seed = settings.seed,
                          .trials = settings.trials,
                          .iteration_tolerance = settings.judging.iteration_tolerance}},
                .engines = {{target.spec, target.info}},
                .results = planned_results(plan, target.spec, {})};
  consult(parse_baseline(format_baseline(baseline), "known.toml"), {}, record);
  run_gate(plan, target, settings, record.results);
  return record;
}

Result result_of(const Baseline& baseline, const toy::Tamper& tamper, const Settings& settings = {}) {
  return check(baseline, tamper, settings).results[0];
}

std::vector<std::string> update(Baseline& baseline, const toy::Tamper& tamper,
                                const Settings& settings = {}) {
  return update_baseline(baseline, check(baseline, tamper, settings), {});
}

Baseline fitted_to(const toy::Tamper& tamper, const Settings& settings = {}) {
  Baseline baseline;
  update(baseline, tamper, settings);
  return baseline;
}

toy::Tamper both(const toy::Tamper& first, const toy::Tamper& second) {
  return [=](const Scene& scene, Outcome& outcome) {
    first(scene, outcome);
    second(scene, outcome);
  };
}

// The first body gains this speed if its mass lies between the two.
toy::Tamper kick(double speed, double lightest, double heaviest) {
  return [=](const Scene& scene, Outcome& outcome) {
    const double mass = scene.bodies[0].mass;
    if (mass > lightest && mass < heaviest) outcome.trajectory.states.back()[0].velocity.z += speed;
  };
}

// A fault in one scene of twenty, which the last bits of the step and `build` pick.
toy::Tamper erratic(int build) {
  return [=](const Scene& scene, Outcome& outcome) {
    if (std::hash<std::string>()(fmt::format("{} {:a}", build, scene.world.dt)) % 20 == 0)
      outcome.trajectory.states.back()[0].velocity.z += 0.1;
  };
}

TEST(Bands, HoldOnOtherSeedsAndCatchGrowth) {
  const Baseline baseline = fitted_to(drag(0.01, 100));
  const auto on_seed = [&](std::uint64_t seed, const toy::Tamper& tamper) {
    return result_of(baseline, tamper, {.seed = seed}).verdict;
  };
  for (std::uint64_t seed = 1; seed < 12; ++seed) EXPECT_EQ(on_seed(seed, drag(0.01, 100)), Verdict::known);
  EXPECT_EQ(on_seed(2, drag(0.02, 100)), Verdict::fail);  // twice as large
  EXPECT_EQ(on_seed(2, drag(0.01, 10)), Verdict::fail);   // in more scenes
  EXPECT_EQ(on_seed(2, both(drag(0.01, 100), drag(100, 950))), Verdict::fail);
  EXPECT_EQ(on_seed(2, {}), Verdict::fixed);
  EXPECT_THAT(check(baseline, {}, {.seed = 2}).engines[0].remarks, ElementsAre(HasSubstr("bands alone")));
}

TEST(Pairs, CatchAFewWorseTrialsThatBandsMissAndShrinkOneThatPassed) {
  const Baseline baseline = fitted_to(drag(0.01, 100));
  const toy::Tamper changed = both(drag(0.01, 100), kick(0.01, 1, 1.5));
  EXPECT_EQ(result_of(baseline, changed, {.seed = 2}).verdict, Verdict::known);
  const Result result = result_of(baseline, changed);
  EXPECT_EQ(result.verdict, Verdict::fail);
  const Failure& shown = result.tally.failures.at(0);
  EXPECT_EQ(shown.group, regression_group);
  EXPECT_EQ(shown.trials, pair_trials(result).value().worse);
  for (const Example& example : {shown.worst, shown.simplest}) {
    EXPECT_LT(std::ranges::max(example.saved.scene.bodies, {}, &Body::mass).mass, 100);
    EXPECT_NEAR(example.saved.scene.bodies[0].mass, 1.25, 0.25);
  }
  EXPECT_EQ(shown.simplest.saved.scene.bodies.size(), 1);
}

TEST(Pairs, CountExactlyTheTrialsThatChangedAndBetterOnesCancelNothing) {
  const Result before = result_of({}, kick(0.01, 100, 1000));
  const Result added = result_of({}, kick(0.01, 1, 2));
  const Result result = result_of(fitted_to(kick(0.01, 100, 1000)), kick(0.01, 1, 2));
  EXPECT_EQ(pair_trials(result).value().worse, added.tally.failed);
  EXPECT_EQ(pair_trials(result).value().better, before.tally.failed);
  EXPECT_LT(added.tally.failed, before.tally.failed);
  EXPECT_EQ(result.verdict, Verdict::fail);
}

TEST(Pairs, UseTheTrialsThatRunsOfDifferentLengthsShare) {
  const Baseline baseline = fitted_to(drag(0.01, 100), {.trials = 250});
  EXPECT_EQ(pair_trials(result_of(baseline, drag(0.01, 100), {.trials = 130})).value().judged_before, 130);
  EXPECT_EQ(pair_trials(result_of(baseline, drag(0.01, 100), {.trials = 400})).value().judged_before, 250);
}

TEST(Pairs, DoNotTakeOtherLuckForARegressionNorLetItHideOne) {
  const Baseline baseline = fitted_to(erratic(1));
  const Result rebuilt = result_of(baseline, erratic(2));
  EXPECT_GT(pair_trials(rebuilt).value().worse, 10);
  EXPECT_EQ(rebuilt.verdict, Verdict::known);
  EXPECT_FALSE(has_improved(rebuilt));
  EXPECT_EQ(result_of(baseline, both(erratic(2), kick(0.01, 1, 1.5))).verdict, Verdict::fail);
}

TEST(Pairs, CatchANewFaultThatComesAndGoes) {
  Baseline baseline = fitted_to(drag(0.01, 100));
  baseline.entries.at(0).known = {};  // no band, as in `diff`
  const Result result = result_of(baseline, both(drag(0.01, 100), erratic(1)));
  EXPECT_EQ(pair_trials(result).value().steadily_worse, 0);
  EXPECT_EQ(result.verdict, Verdict::fail);
}

TEST(Pairs, AreNotMadeOfOtherScenesOrOtherJudging) {
  const EngineInfo engine = toy::target().info;
  const std::vector<std::string> digests = digests_of(coasting(), engine, {.seed = 1}, 200);
  Law revised = coasting();
  revised.revision = 2;
  Law rarely_other = coasting();
  rarely_other.generate = [](Draw& draw, const EngineInfo& /*engine*/) {
    Trial trial = toy::coasting_trial(draw);
    if (trial.scene.bodies[0].mass > 800) trial.scene.world.friction = 1;
    return trial;
  };
  EXPECT_EQ(digests_of(coasting(), engine, {.seed = 1}, 101), digests);
  EXPECT_NE(digests_of(revised, engine, {.seed = 1}, 200), digests);
  EXPECT_NE(digests_of(rarely_other, engine, {.seed = 1}, 200), digests);
  EXPECT_NE(digests_of(coasting(), engine, {.seed = 1, .iteration_tolerance = 0.1}, 200), digests);

  Baseline baseline = fitted_to(drag(0.01, 100));
  baseline.trials[0].digests[1] = "00000000";
  EXPECT_FALSE(pair_trials(result_of(baseline, drag(0.01, 100))));
}

TEST(Pairs, AreNotMadeOfOtherGeometry) {
  const std::vector<void (*)(Scene&)> changes{[](Scene&) {},
                                              [](Scene& scene) { scene.world.rolling_friction = 0.01; },
                                              [](Scene& scene) { scene.bodies[0].points[0].z = -1; },
                                              [](Scene& scene) {
                                                scene.bodies[0].triangles[0] = {2, 1, 0};
                                              },
                                              [](Scene& scene) { scene.bodies[1].heights[1][1] = 1; },
                                              [](Scene& scene) { scene.bodies[1].cell[1] = 2; },
                                              [](Scene& scene) { scene.bodies[2].parts[0].position.x = 1; }};
  std::set<std::vector<std::string>> digests;
  for (const auto change : changes) {
    Law law = coasting();
    law.generate = [change](Draw& /*draw*/, const EngineInfo& /*engine*/) {
      Scene scene{
          .world = {.dt = 1, .steps = 1},
          .bodies = {{.name = "a",
                      .shape = Shape::mesh,
                      .points = {{}, {1, 0, 0}, {0, 1, 0}},
                      .triangles = {{0, 1, 2}}},
                     {.name = "b", .shape = Shape::heightfield, .heights = {{0, 0}, {0, 0}}, .cell = {1, 1}},
                     {.name = "c", .shape = Shape::compound, .parts = {{.radius = 1}}}}};
      for (Body& body : scene.bodies) body.motion = Motion::fixed;
      change(scene);
      return Trial{scene};
    };
    digests.insert(digests_of(law, toy::target().info, {.seed = 1}, 1));
  }
  EXPECT_EQ(digests.size(), changes.size());
}

TEST(RareFailures, AreFixedOnlyWithEvidence) {
  const toy::Tamper rare = kick(0.01, 900, 1000);
  const Baseline baseline = fitted_to(rare);
  ASSERT_EQ(baseline.entries.size(), 1);
  EXPECT_EQ(result_of(baseline, {}).verdict, Verdict::fixed);  // the very trials that failed
  EXPECT_EQ(result_of(baseline, {}, {.seed = 2}).verdict, Verdict::pass);
  EXPECT_EQ(result_of(baseline, {}, {.trials = 20}).verdict, Verdict::pass);
  EXPECT_EQ(result_of(baseline, {}, {.seed = 2, .trials = 20000}).verdict, Verdict::fixed);
  const auto declines_them = [](const Scene& scene, Outcome& outcome) {
    if (scene.bodies[0].mass > 900) outcome.status = Outcome::Status::unsupported;
  };
  EXPECT_EQ(result_of(baseline, declines_them).verdict, Verdict::pass);
}

TEST(Update, TakesALooserToleranceForNoFix) {
  Baseline baseline = fitted_to(drag(0.01, 100));
  const std::string before = format_baseline(baseline);
  const Settings loose{.judging = {.iteration_tolerance = 0.5}};
  EXPECT_EQ(result_of(baseline, drag(0.01, 100), loose).verdict, Verdict::pass);
  update(baseline, drag(0.01, 100), loose);
  EXPECT_EQ(format_baseline(baseline), before);
  EXPECT_THAT(update(baseline, drag(0.01, 100), {.seed = 2}),
              Contains("replaced the trials of 1 law, which were of seed 1"));
}

TEST(Coverage, IsLostWithThePrecisionThatTheAllowancesRestOn) {
  Baseline baseline = fitted_to({});
  Record record = check(baseline, {});
  EXPECT_EQ(exit_status(record), 0);
  record.engines[0].info.precision = Precision::float32;
  consult(parse_baseline(format_baseline(baseline), "b.toml"), {}, record);
  EXPECT_THAT(record.engines[0].lost, ElementsAre("float64"));
  EXPECT_EQ(exit_status(record), 3);
}

TEST(RareFailures, OnOtherTrialsAreExcusedOnlyInAnEngineWithKnownFaults) {
  Baseline baseline = fitted_to({});
  const toy::Tamper rare = kick(0.01, 900, 1000);
  EXPECT_EQ(result_of(baseline, rare, {.seed = 2}).verdict, Verdict::fail);
  baseline.entries.push_back({"toy", Kind::law, "energy", {"another fault"}});
  EXPECT_EQ(result_of(baseline, rare, {.seed = 2}).verdict, Verdict::known);
  EXPECT_EQ(result_of(baseline, kick(0.01, 500, 1000), {.seed = 2}).verdict, Verdict::fail);
  EXPECT_EQ(result_of(baseline, kick(std::nan(""), 900, 1000), {.seed = 2}).verdict, Verdict::fail);
  EXPECT_EQ(result_of(baseline, rare).verdict, Verdict::fail);  // these trials are known to have passed
}

TEST(Coverage, IsLostWithALargeShareOfTheTrialsOnAnySeed) {
  const auto declining = [](double above) {
    return [=](const Scene& scene, Outcome& outcome) {
      if (scene.bodies[0].mass > above)
        outcome = {.status = Outcome::Status::undecided, .reason = "too heavy"};
    };
  };
  // Masses are spread evenly over five decades: 2 % are above 800 kg, and 30 % above 30 kg.
  for (const std::uint64_t seed : {1, 2}) {
    EXPECT_EQ(exit_status(check(fitted_to({}), declining(800), {.seed = seed})), 0);
    const Record record = check(fitted_to({}), declining(30), {.seed = seed});
    EXPECT_EQ(exit_status(record), 3);
    EXPECT_THAT(record.results[0].lost, HasSubstr("too heavy"));
  }
  Baseline baseline = fitted_to({});
  EXPECT_THAT(update(baseline, declining(30)), Contains(StartsWith("accepted law coasting")));
  EXPECT_EQ(exit_status(check(baseline, declining(30))), 0);
  EXPECT_EQ(result_of(fitted_to({}), {}, {.trials = 1}).lost, "");  // a short run loses nothing
}

TEST(Update, ListsWhatItAddsWidensAndRemoves) {
  Baseline baseline;
  EXPECT_THAT(update(baseline, drag(0.01, 100)), Contains(StartsWith("added law coasting")));
  EXPECT_THAT(update(baseline, drag(0.01, 100)), testing::IsEmpty());
  EXPECT_THAT(update(baseline, drag(0.1, 100)), Contains(StartsWith("widened law coasting: max_typical")));
  EXPECT_THAT(update(baseline, drag(0.01, 100)), Contains(StartsWith("narrowed law coasting")));
  EXPECT_THAT(update(baseline, {}), Contains("removed law coasting: fixed"));
  EXPECT_EQ(result_of(baseline, drag(0.01, 100)).verdict, Verdict::fail);
}

TEST(Update, KeepsWhatARunWasTooSmallToTest) {
  for (const toy::Tamper& tamper : {kick(0.01, 900, 1000), drag(0.01, 100)}) {
    Baseline baseline = fitted_to(tamper);
    const std::string before = format_baseline(baseline);
    for (const std::uint64_t seed : {1, 2}) update(baseline, tamper, {.seed = seed, .trials = 20});
    EXPECT_EQ(format_baseline(baseline), before);
  }
}

TEST(Update, KeepsReasonsOtherEnginesAndWhatMetAnError) {
  Baseline baseline{{{"toy", Kind::law, "coasting", {"my \"reason\"", 1, 1, 1}},
                     {"other", Kind::law, "coasting", {"theirs"}}}};
  update(baseline, drag(0.01));
  update(baseline, [](const Scene& /*scene*/, Outcome& /*outcome*/) { throw std::runtime_error("broken"); });
  EXPECT_EQ(result_of(baseline, drag(0.01)).verdict, Verdict::known);
  EXPECT_EQ(result_of(baseline, drag(0.01)).baseline.value().reason, "my \"reason\"");
  update(baseline, {});
  ASSERT_EQ(baseline.entries.size(), 1);
  EXPECT_EQ(baseline.entries[0].engine, "other");
}

TEST(Update, KeepsEveryCommentWhereItWas) {
  Baseline baseline = parse_baseline(
      "# Ours.\nformat = 1 # not 2\n\n# See the tracker.\n[[known]] # the big one\n"
      "engine = 'toy'\nlaw = '" +
          coasting().name +
          "'\nreason = 'a # b'  # why\n"
          "# under the reason\n\n# Theirs.\n[[known]]\nengine = 'other'\nlaw = 'energy'\n"
          "reason = ''\n\n# The end.\n",
      "b.toml");
  update(baseline, drag(0.01));
  const std::string text = format_baseline(baseline);
  for (const char* part :
       {"# Ours.\nformat = 2  # not 2\n", "\n\n# See the tracker.\n[[known]]  # the big one\n",
        "reason = \"a # b\"  # why\n# under the reason\n", "\n\n# Theirs.\n[[known]]\nengine = \"other\"",
        "# The end.\n"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  EXPECT_EQ(format_baseline(parse_baseline(text, "b.toml")), text);

  update(baseline, {});
  EXPECT_THAT(format_baseline(baseline), Not(HasSubstr("a # b")));
  EXPECT_THAT(
      format_baseline(baseline),
      HasSubstr("which was removed:\n# See the tracker.\n# the big one\n# why\n# under the reason\n"));
}

TEST(BaselineFile, IsRefusedWithTheLineAndCause) {
  const std::string entry = "[[known]]\nengine = 'toy'\nlaw = '" + coasting().name + "'\nreason = ''\n";
  const auto refuses = [](const std::string& text, const char* words) {
    EXPECT_THAT([&] { parse_baseline(text, "b.toml"); }, ThrowsMessage<InputError>(HasSubstr(words)));
  };
  refuses("format = 3\n", "newer");
  refuses("format = 1\n" + entry + entry, "duplicate");
  refuses("format = 1\n" + entry + "max_share = 2\n", "b.toml:6");
  refuses("format = 1\n" + entry + "max_wurst = 2\n", "max_worst");
  refuses("format = 1\n[[known]]\nengine = 'toy'\nlaw = 'costing'\nreason = ''\n", "did you mean 'coasting'");
  const std::string trials = "format = 2\n[[trials]]\nengine = 'toy'\nlaw = 'coasting'\n";
  refuses(trials + "seed = '1'\nmarks = ['0a ..*']\n", "b.toml:6: trials.marks");
  refuses(trials + "seed = '1'\nmarks = ['0a ..', '0b ..']\n", "100 marks");
  refuses(trials + "seed = 'one'\nmarks = []\n", "b.toml:5: trials.seed");
}

}  // namespace
}  // namespace slipcheck
