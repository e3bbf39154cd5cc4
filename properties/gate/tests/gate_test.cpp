#include "properties/gate/gate.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "io/case_file.hpp"
#include "properties/gate/cases.hpp"
#include "properties/mutants/catches.hpp"
#include "properties/result/json.hpp"
#include "properties/result/merge.hpp"
#include "properties/result/verdict.hpp"
#include "properties/tests/coasting.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using toy::coasting;
using toy::drag;

Result gate(const toy::Tamper& tamper, const Settings& settings = {.trials = 100},
            const Law& law = coasting()) {
  return run_gate({.laws = {&law}}, toy::target(tamper), settings).front();
}

Record record_of(const Result& result, const Settings& settings = {}) {
  return {.runs = {{.command = "check",
                    .seed = settings.seed,
                    .trials = settings.trials,
                    .shard = settings.shard}},
          .engines = {{result.engine, toy::target().info}},
          .results = {result}};
}

std::string text_of(const Result& result) { return format_results({.results = {result}}); }

void throw_if_heavy(const Scene& scene, Outcome& /*outcome*/) {
  if (scene.bodies[0].mass > 300) throw std::runtime_error("too heavy");
}

TEST(Gate, PassesASoundEngine) {
  const Result result = gate({});
  EXPECT_EQ(result.verdict, Verdict::pass);
  EXPECT_EQ(result.tally.judged, 100);
  EXPECT_EQ(exit_status(record_of(result)), 0);
}

TEST(Gate, NeverPassesWhatItDidNotJudge) {
  for (const auto& [status, verdict] : {std::pair{Outcome::Status::unsupported, Verdict::unsupported},
                                        std::pair{Outcome::Status::undecided, Verdict::undecided},
                                        std::pair{Outcome::Status::error, Verdict::error}}) {
    const Outcome declined{.status = status, .reason = "why"};
    const Result result = gate([&](const Scene& /*scene*/, Outcome& outcome) { outcome = declined; });
    EXPECT_EQ(result.verdict, verdict);
    EXPECT_EQ(result.note, "why");
    EXPECT_EQ(exit_status(record_of(result)), 3);
  }
}

TEST(Gate, IsUndecidedIfTheEngineDeclinesARegime) {
  const Result result = gate([](const Scene& scene, Outcome& outcome) {
    if (std::ranges::max(scene.bodies, {}, &Body::mass).mass > 10)
      outcome.status = Outcome::Status::unsupported;
  });
  EXPECT_EQ(result.verdict, Verdict::undecided);
  EXPECT_THAT(result.note, HasSubstr("heavy"));
  EXPECT_EQ(result.tally.judged + result.tally.unsupported.count, 100);
}

TEST(Gate, FailsStatesThatTheLawDoesNotLookAt) {
  const std::map<std::string, std::function<void(Trajectory&)>> faults{
      {"non-finite", [](Trajectory& run) { run.states[1][0].angular_velocity.y = std::nan(""); }},
      {"quaternion", [](Trajectory& run) { run.states[1][0].orientation.w = 0; }},
      {"before the first step", [](Trajectory& run) { run.states[0][0].position.z += 0.01; }}};
  for (const auto& fault : faults) {
    const Result result =
        gate([&](const Scene& /*scene*/, Outcome& outcome) { fault.second(outcome.trajectory); });
    ASSERT_EQ(result.verdict, Verdict::fail);
    EXPECT_THAT(result.tally.failures[0].simplest.measure.quantity, HasSubstr(fault.first));
    EXPECT_EQ(text_of(parse_results(text_of(result), "results.json").results[0]), text_of(result));
  }
}

TEST(Gate, TakesAShortTrajectoryForAnError) {
  const auto drop_frame = [](const Scene& /*scene*/, Outcome& outcome) {
    outcome.trajectory.states.pop_back();
  };
  EXPECT_EQ(gate(drop_frame).verdict, Verdict::error);
}

TEST(Gate, DoesNotTrustAMeasureThatIsNotANumber) {
  Law law = coasting();
  Measure given{.error = std::nan(""), .allowance = 1};
  law.measure = [&](const Trial&, std::span<const Trajectory>, const Judging&) { return given; };
  EXPECT_EQ(gate({}, {.trials = 2}, law).verdict, Verdict::fail);
  given = {.error = 5, .allowance = INFINITY};
  EXPECT_EQ(gate({}, {.trials = 2}, law).tally.undecided.count, 2);
}

TEST(Gate, LosesOnlyTheTrialThatCrashed) {
  const Result result = gate(throw_if_heavy);
  EXPECT_EQ(result.verdict, Verdict::error);
  EXPECT_GT(result.tally.judged, 75);
  EXPECT_EQ(result.tally.judged + result.tally.errors.count, 100);
  ASSERT_EQ(result.tally.crashes.size(), 3);
  EXPECT_GT(result.tally.crashes[0].saved.scene.bodies[0].mass, 300);
  EXPECT_THAT(result.tally.crashes[0].saved.about, HasSubstr("too heavy"));
}

TEST(Gate, IsNoPassWhenStopped) {
  std::atomic<bool> stop = false;
  int runs = 0;
  const Result result = gate([&](const Scene&, Outcome&) { stop = ++runs > 40; }, {.stop = &stop});
  EXPECT_EQ(result.verdict, Verdict::undecided);
  EXPECT_EQ(result.tally.judged, 48);
  EXPECT_EQ(exit_status(record_of(result)), 3);
}

TEST(Gate, GivesTheSameOnAnyThreadsAndAnotherOnAnotherSeed) {
  const std::string alone = text_of(gate(drag(0.01), {}));
  EXPECT_EQ(text_of(gate(drag(0.01), {.jobs = 3})), alone);
  EXPECT_NE(text_of(gate(drag(0.01), {.seed = 2})), alone);
}

TEST(Shrinking, LeavesOneBodyAndRoundNumbersThatStillFailClearly) {
  const Result result = gate(drag(0.01));
  ASSERT_EQ(result.tally.failures.size(), 1);
  const Failure& failure = result.tally.failures[0];
  const Scene& scene = failure.simplest.saved.scene;
  ASSERT_EQ(scene.bodies.size(), 1);
  EXPECT_EQ(scene.world.steps, 1);
  EXPECT_EQ(scene.bodies[0].start.position, Vec3{});
  for (const double number :
       {scene.world.dt, scene.bodies[0].mass, scene.bodies[0].radius, scene.bodies[0].start.velocity.x}) {
    EXPECT_EQ(std::stod(fmt::format("{:.1g}", number)), number);
  }
  EXPECT_GT(failure.simplest.ratio, 2);
  EXPECT_EQ(failure.worst.ratio, result.tally.ratios.worst);
}

TEST(Shrinking, AvoidsScenesThatASoundEngineFailsToo) {
  Law law = coasting();
  law.measure = [](const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
    Measure measure = toy::measure_coasting(trial, runs, judging);
    if (trial.scene.bodies.size() == 1) measure.error = 1;  // a false alarm
    return measure;
  };
  const auto bodies_left = [&](const EngineFactory& control) {
    const Result result = gate(drag(0.01), {.trials = 20, .control = control}, law);
    return result.tally.failures[0].simplest.saved.scene.bodies.size();
  };
  EXPECT_EQ(bodies_left({}), 1);
  EXPECT_EQ(bodies_left(toy::target().make), 2);
}

TEST(Replay, FailsTheSameWayWithTheToleranceThatFoundIt) {
  const Example found = gate(drag(1e-5), {.trials = 50, .judging = {.iteration_tolerance = 1e-6}})
                            .tally.failures.at(0)
                            .simplest;
  const GatePlan plan{.cases = {parse_case(format_case(found.saved), "saved.toml")}};
  const Result replayed = run_gate(plan, toy::target(drag(1e-5)), {}).front();
  EXPECT_EQ(replayed.verdict, Verdict::fail);
  EXPECT_EQ(replayed.tally.ratios.worst, found.ratio);
  EXPECT_EQ(run_gate(plan, toy::target(), {}).front().verdict, Verdict::pass);
}

TEST(Catches, AreTheGatesFirstFailureOrNothing) {
  const std::vector laws{&coasting()};
  const std::vector<Catch> catches = find_catches(laws, toy::target(drag(1, 900)).make, {});
  ASSERT_EQ(catches.size(), 1);
  EXPECT_EQ(catches[0].trial, gate(drag(1, 900), {}).tally.failures.at(0).simplest.trial);
  EXPECT_TRUE(find_catches(laws, toy::target().make, {}).empty());
}

TEST(Distribution, GivesQuantilesWithinABin) {
  Distribution ratios;
  for (int i = 0; i < 1000; ++i) ratios.add(i / 100.0);
  EXPECT_NEAR(ratios.quantile(0.5), 5 * 1.045, 5 * 0.05);
  EXPECT_NEAR(ratios.quantile(0.99), 9.94, 0.051);
  EXPECT_EQ(ratios.above(1).count(), 899);
}

FolderRecord shard(int index, std::uint64_t seed = 1) {
  const Settings settings{.seed = seed, .shard = {index, 3}};
  const auto faults = [](const Scene& scene, Outcome& outcome) {
    throw_if_heavy(scene, outcome);
    drag(0.01)(scene, outcome);
  };
  const Record record = record_of(gate(faults, index < 0 ? Settings{} : settings), settings);
  return {fmt::format("s{}", index),
          index < 0 ? record : parse_results(format_results(record), "results.json")};
}

TEST(Shards, AddUpToTheWholeRun) {
  const Record merged = merge_records({shard(2), shard(0), shard(1)});
  ASSERT_EQ(merged.results.size(), 1);
  EXPECT_EQ(text_of(merged.results[0]), text_of(shard(-1).record.results[0]));
}

TEST(Shards, AreNamedIfMissingRepeatedOrMismatched) {
  const auto refuses = [](const std::vector<FolderRecord>& parts, const char* words) {
    EXPECT_THAT([&] { merge_records(parts); }, ThrowsMessage<InputError>(HasSubstr(words)));
  };
  refuses({shard(0), shard(2)}, "missing shard 1/3");
  refuses({shard(0), shard(1), shard(1), shard(2)}, "repeated shard: shard 1/3");
  refuses({shard(0), shard(1), shard(2, 7)}, "shard 2/3 in s2 has seed '7'");
  FolderRecord stranger = shard(2);
  stranger.record.engines[0].spec = "other";
  refuses({shard(0), shard(1), stranger}, "mismatched shard: shard 2/3 in s2 ran 'other'");
}

TEST(Merge, KeepsTwoRunsOfOneEngineAndTheirFilesApart) {
  const Record merged =
      merge_records({{"old", record_of(gate(drag(0.01)))}, {"new", record_of(gate(drag(0.01, 500)))}});
  ASSERT_EQ(merged.results.size(), 2);
  EXPECT_EQ(merged.results[1].engine, "toy (new)");
  EXPECT_EQ(replay_command(merged.results[1], "a b.toml"), "slipcheck check 'a b.toml' --engine toy");
  EXPECT_NE(merged.results[0].tally.failures[0].simplest.file,
            merged.results[1].tally.failures[0].simplest.file);
}

TEST(ResultsFile, IsRefusedWithThePlaceAndCause) {
  const std::string good = text_of(gate(drag(0.01)));
  const auto refuses = [&](const std::string& from, const std::string& to, const char* words) {
    const std::string bad = std::string(good).replace(good.find(from), from.size(), to);
    EXPECT_THAT([&] { parse_results(bad, "r.json"); }, ThrowsMessage<InputError>(HasSubstr(words)));
  };
  refuses("\"format\": 1", "\"format\": 2", "not 2");
  refuses("\"trials\": 100", "\"trials\": -1", "r.json: $.results[0].trials");
  refuses("\"fail\"", "\"great\"", "verdict");
  refuses("\"file\":\"failures/", "\"file\":\"failures/../../", "failures/NAME.toml");
  refuses("[", std::string(1000, '['), "nested");
  refuses("{", "", "not valid JSON");
}

}  // namespace
}  // namespace slipcheck
