#include "properties/fuzz/campaign.hpp"

#include <gmock/gmock.h>

#include "properties/fuzz/corpus.hpp"
#include "properties/gate/gate.hpp"
#include "properties/result/folder.hpp"
#include "properties/result/json.hpp"
#include "properties/result/merge.hpp"
#include "properties/tests/coasting.hpp"
#include "properties/trial/count.hpp"

namespace slipcheck {
namespace {

using toy::coasting;
using toy::drag;

// As the command line does it.
Record fuzz(const toy::Tamper& tamper, const Settings& settings, const std::filesystem::path& folder) {
  const EngineUnderTest target = toy::target(tamper);
  Record record{.runs = {{.command = "fuzz",
                          .seed = settings.seed,
                          .trials = settings.trials,
                          .shard = settings.shard}},
                .engines = {{target.spec, target.info}},
                .results = {result_for(coasting(), target.spec)}};
  run_campaign({.laws = {&coasting()}, .folder = folder, .keeps_state = true}, std::span(&target, 1),
               settings, record);
  record.runs[0].interrupted = settings.stopped();
  save_results(record, folder);
  return record;
}

std::string text_of(const Record& record) { return format_results({.results = record.results}); }

TEST(Campaign, GivesTheSameOnAnyThreadsAndShards) {
  const auto run = [](int jobs, Shard shard) {
    return fuzz(drag(0.01), {.trials = 1000, .jobs = jobs, .shard = shard}, toy::Scratch().path());
  };
  const Record whole = run(1, {});
  EXPECT_EQ(whole.results[0].tally.judged, 1000);
  EXPECT_EQ(whole.results[0].tally.failures.size(), 1);
  EXPECT_EQ(text_of(run(3, {})), text_of(whole));
  EXPECT_EQ(text_of(merge_records({{"a", run(1, {0, 2})}, {"b", run(2, {1, 2})}})), text_of(whole));
}

TEST(Campaign, ClimbsToACornerThatRandomTrialsMiss) {
  // The error rises towards one corner of three inputs, and exceeds 1e-3 in 1e-6 of their volume.
  const auto slope = [](const Scene& scene, Outcome& outcome) {
    if (scene.bodies.size() < 2) return;  // as the shrinker will try
    const Body& ball = scene.bodies[0];
    const double distance = (5 - ball.start.velocity.x) / 4.877 + (5 - std::abs(ball.start.velocity.y)) / 5 +
                            (5 - scene.bodies[1].start.velocity.x) / 4.877;
    outcome.trajectory.states.back()[0].velocity.z = 1e-3 * 1.018 / (1 + distance);
  };
  const Settings settings{.trials = 6000};
  EXPECT_EQ(run_gate({.laws = {&coasting()}}, toy::target(slope), settings)[0].verdict, Verdict::pass);
  EXPECT_EQ(fuzz(slope, settings, toy::Scratch().path()).results[0].verdict, Verdict::fail);
}

TEST(Campaign, EndsAfterAStopAsItWouldHaveWithout) {
  const toy::Scratch folder;
  std::atomic<bool> stop = false;
  Settings stopping{.trials = 1000, .stop = &stop};
  stopping.progress = [&](const Progress& progress) { stop = progress.trials >= 490; };
  const Record part = fuzz(drag(0.01), stopping, folder.path());
  EXPECT_LT(part.results[0].tally.judged, 600);
  EXPECT_FALSE(part.runs[0].cursors[0].open_chains.empty());
  int runs = 0;
  const auto counted = [&](const Scene& scene, Outcome& outcome) {
    ++runs;
    drag(0.01)(scene, outcome);
  };
  EXPECT_EQ(text_of(fuzz(counted, {.trials = 1000}, folder.path())),
            text_of(fuzz(drag(0.01), {.trials = 1000}, toy::Scratch().path())));
  EXPECT_LT(runs, 600);
}

TEST(Campaign, ReplaysSavedFailuresAndForgetsThemOnceFixed) {
  const toy::Scratch folder;
  const Settings brief{.seed = 2, .trials = 1};
  ASSERT_EQ(fuzz(drag(0.01, 900), brief, folder.path()).results[0].tally.failed, 0);
  ASSERT_EQ(fuzz(drag(0.01, 900), {}, folder.path()).results[0].verdict, Verdict::fail);
  EXPECT_EQ(fuzz(drag(0.01, 900), brief, folder.path()).results[0].verdict, Verdict::fail);
  EXPECT_EQ(fuzz({}, {.seed = 2, .trials = 200}, folder.path()).results[0].verdict, Verdict::pass);
}

TEST(Campaign, DoesNotVouchForAnEngineWithOldTrials) {
  const toy::Scratch folder;
  ASSERT_EQ(fuzz({}, {}, folder.path()).results[0].verdict, Verdict::pass);
  EXPECT_EQ(fuzz(drag(0.01, 900), {}, folder.path()).results[0].verdict, Verdict::fail);
}

TEST(Corpus, HoldsOneSceneForEachRegimeWithTheTapeThatMakesIt) {
  const toy::Scratch folder;
  fuzz({}, {}, folder.path());
  const Corpus corpus(folder.path() / "corpus");
  ASSERT_EQ(corpus.scenes().size(), 2);
  ASSERT_EQ(corpus.recipes(coasting()).size(), 2);
  Draw draw(corpus.recipes(coasting())[0].tape);
  EXPECT_EQ(toy::coasting_trial(draw).scene, corpus.scenes()[0].scene);
}

}  // namespace
}  // namespace slipcheck
