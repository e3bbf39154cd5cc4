// From a failing gate to its findings.

#include "properties/findings/findings.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <set>

#include "properties/findings/reproduce.hpp"
#include "properties/gate/gate.hpp"
#include "properties/mutants/mutants.hpp"
#include "properties/result/finding_words.hpp"
#include "properties/result/folder.hpp"
#include "properties/result/json.hpp"
#include "properties/result/merge.hpp"
#include "properties/tests/miswired.hpp"
#include "properties/trial/saved_trial.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck {
namespace {

using findings::KnownMechanism;
using findings::Reproducer;
using testing::ElementsAre;
using testing::IsEmpty;
using Chosen = std::map<std::string, std::string>;

Record examined(
    const EngineFactory& make, const std::vector<std::string>& laws, const Settings& settings,
    const std::function<void()>& after_gate = [] {}) {
  const EngineUnderTest target{"engine", make, make()->info()};
  GatePlan plan{.shrink = Shrink::nothing};
  for (const std::string& name : laws) plan.laws.push_back(&find_law(name));
  Record record{.runs = {{.command = "check", .shard = settings.shard}},
                .engines = {{target.spec, target.info}},
                .results = planned_results(plan, target.spec, settings.shard)};
  const FailingTrials failing = run_gate(plan, target, settings, record.results);
  after_gate();
  record.findings = find_causes(failing, record.results, target, settings);
  for (Finding& finding : record.findings) name_example(finding, target.info, settings.seed, Origin::gate);
  complete_findings(record);
  return record;
}

std::int64_t failed_in(const Record& record) {
  std::int64_t failed = 0;
  for (const Result& result : record.results) failed += result.tally.failed;
  return failed;
}

std::int64_t trials_where(const Record& record, const std::function<bool(const Finding&)>& holds) {
  std::int64_t trials = 0;
  for (const Finding& finding : record.findings) trials += holds(finding) ? trials_in(finding) : 0;
  return trials;
}

std::set<std::string> mechanisms_in(const Record& record) {
  std::set<std::string> names;
  for (const Finding& finding : record.findings) {
    if (!finding.mechanism.empty()) names.insert(finding.mechanism);
  }
  return names;
}

bool example_fails(const Finding& finding, const EngineFactory& make, const Chosen& options = {}) {
  EngineInstance instance(make);
  instance.options = options;
  return run_trial(find_law(finding.example_of), trial_of(finding.example.saved), instance, {})
      .judgement.failed();
}

// An engine that is one of our own, by the options of each request. It counts the scenes that it runs.
class Switchable final : public Engine {
 public:
  using Choose =
      std::function<std::string(const Chosen&)>;  // a mutant's name, or nothing for the sound solver

  Switchable(std::map<std::string, std::vector<std::string>> options, Choose choose, std::atomic<int>& scenes)
      : options_(std::move(options)), choose_(std::move(choose)), scenes_(&scenes) {}

  EngineInfo info() const override {
    EngineInfo info = make_float_engine()->info();
    info.options = options_;
    return info;
  }

  Outcome run(const Scene& scene, const RunOptions& options) override {
    ++*scenes_;
    const std::string mutant = choose_(options.options);
    std::unique_ptr<Engine>& engine = engines_[mutant];
    if (!engine) engine = mutant.empty() ? make_float_engine() : mutant_engine(mutant)();
    return engine->run(scene, options);
  }

 private:
  std::map<std::string, std::vector<std::string>> options_;
  Choose choose_;
  std::atomic<int>* scenes_;
  std::map<std::string, std::unique_ptr<Engine>> engines_;
};

class Cures : public testing::Test {
 protected:
  EngineFactory engine(const Switchable::Choose& choose) {
    const std::map<std::string, std::vector<std::string>> options{
        {"a", {"1"}}, {"b", {"1", "2"}}, {"c", {"1"}}, {"d", {"1"}}};
    return [this, options, choose] { return std::make_unique<Switchable>(options, choose, scenes_); };
  }

  int scenes() const { return scenes_; }

 private:
  std::atomic<int> scenes_ = 0;
};

TEST(Findings, LayEachFailingTrialToOneOfTwoMechanisms) {
  const EngineFactory make = mutant_engine("friction-2-percent-high+restitution-2-percent-low");
  const Record record = examined(make, {"coulomb-slide", "cone-clamp", "restitution"}, {.trials = 32});
  EXPECT_THAT(mechanisms_in(record), ElementsAre("friction-scale", "restitution-scale"));
  EXPECT_EQ(trials_where(record, [](const Finding&) { return true; }), failed_in(record));
  EXPECT_GE(10 * trials_where(record, is_explained), 9 * failed_in(record));
  for (const Finding& finding : record.findings) {
    EXPECT_TRUE(example_fails(finding, make));
    if (finding.mechanism != "restitution-scale") continue;
    EXPECT_THAT(results_in(finding), ElementsAre("restitution"));
    EXPECT_NEAR(finding.sizes.share.quantile(0.5), 0.02, 0.002);
  }
}

TEST(SlowFindings, NameEachMechanismFromTheLawsThatItBreaks) {
  const std::vector<std::array<std::string, 3>> mutants{
      {"linear-damping", "free-flight", "damping"},
      {"no-gyroscopic-term", "free-flight", "no-gyroscopic-term"},
      {"inertia-2-percent", "rolling-end-state", "inertia-scale"},
      {"friction-product", "coulomb-slide", "combine-rule"},
      {"restitution-average", "materials", "combine-rule"},
      {"square-limit", "isotropy", "square-friction-limit"},
      {"per-axis-tangent-mass", "max-dissipation", "per-axis-mass"},
      {"gravity-in-bounce", "energy", "gravity-in-bounce"},
      {"body-order-sign", "body-order", "body-order-sign"},
      {"bounce-less-gap", "restitution", "bounce-less-gap"},
      {"overlap-through-velocity", "non-penetration", "overlap-push"}};
  for (const auto& [mutant, law, mechanism] : mutants) {
    const Record record = examined(mutant_engine(mutant), {law}, {.trials = 100});
    EXPECT_THAT(mechanisms_in(record), ElementsAre(mechanism)) << mutant;
    EXPECT_GE(10 * trials_where(record, is_explained), 9 * failed_in(record)) << mutant;
  }
}

// It has heavy inertia, and gives an impact's impulse in the step that would close the gap.
std::unique_ptr<Engine> make_early_and_heavy() {
  const EngineInfo info{
      .name = "early", .precision = Precision::float32, .pairs = {"plane-sphere", "sphere-sphere"}};
  return std::make_unique<toy::Miswired>(info, make_float_engine({.detect = Detection::swept}),
                                         [](Scene& scene) {
                                           for (Body& body : scene.bodies) body.inertia = 1.1 * body.inertia;
                                         });
}

TEST(Findings, AllowForAnImpulseThatComesAcrossTheGap) {
  const EngineFactory make = make_early_and_heavy;
  const EngineUnderTest target{"engine", make, make()->info()};
  const GatePlan plan{.laws = {&find_law("total-angular-momentum")}, .shrink = Shrink::nothing};
  std::vector<Result> results = planned_results(plan, target.spec, {});
  const std::vector<FailingTrial> failing = run_gate(plan, target, {.trials = 40}, results).in_order();
  // This solver also has ghost contacts, which an engine with such impulses need not have.
  EngineInstance instance(make);
  std::vector<KnownMechanism> known = findings::probe_mechanisms(instance);
  std::erase_if(
      known, [](const KnownMechanism& one) { return one.mechanism->probe != findings::probe_inertia_scale; });
  ASSERT_GT(failing.size(), 20U);
  Reproducer reproducer(known, target.info);
  for (const FailingTrial& trial : failing) EXPECT_TRUE(reproducer.reproduce(trial).mechanism);
}

TEST(Findings, DoNotLetAKnownMechanismHideAnUnknownFault) {
  const auto on = [](const char* mutant) {
    return examined(mutant_engine(mutant), {"coulomb-slide"}, {.trials = 48});
  };
  const std::int64_t unknown = failed_in(on("friction-over-point-count"));
  const Record both = on("friction-over-point-count+friction-2-percent-high");
  EXPECT_THAT(mechanisms_in(both), ElementsAre("friction-scale"));
  EXPECT_GT(unknown, 10);
  EXPECT_EQ(trials_where(both, std::not_fn(is_explained)), unknown);
}

TEST(Findings, SayUnderWhichConditionsAnUnexplainedFaultShows) {
  const Record record =
      examined(mutant_engine("friction-on-heavy-bodies"), {"coulomb-slide"}, {.trials = 160});
  ASSERT_EQ(record.findings.size(), 1U);
  EXPECT_FALSE(is_explained(record.findings[0]));
  EXPECT_THAT(conditions_of(record.findings[0]), ElementsAre("a mass over 100 kg"));
}

TEST(Findings, RankALargeErrorAboveASmallOneThatIsAsCommon) {
  const Record record = examined(mutant_engine("restitution-2-percent-low+friction-product"),
                                 {"restitution", "coulomb-slide"}, {.trials = 32});
  ASSERT_FALSE(record.findings.empty());
  EXPECT_EQ(record.findings[0].mechanism, "combine-rule");
}

TEST(Findings, AreTheSameOnAnyThreadsAndShardsAndAfterSaving) {
  const EngineFactory make = mutant_engine("square-limit+linear-damping");
  const std::vector<std::string> laws{"cone-clamp", "free-flight"};
  const auto text_of = [](const Record& record) { return format_results({.findings = record.findings}); };
  const Record whole = examined(make, laws, {.trials = 24});
  EXPECT_THAT(mechanisms_in(whole), ElementsAre("damping", "square-friction-limit"));
  EXPECT_EQ(text_of(examined(make, laws, {.trials = 24, .jobs = 3})), text_of(whole));
  std::vector<FolderRecord> shards;
  for (const int index : {0, 1}) {
    Record shard = examined(make, laws, {.trials = 24, .shard = {index, 2}});
    shards.push_back({"", parse_results(format_results(shard), "results.json")});
  }
  Record merged = merge_records(shards);
  complete_findings(merged);
  EXPECT_EQ(text_of(merged), text_of(whole));
}

TEST(Findings, AreAtMostTenAndStillCountEveryTrial) {
  std::vector<Finding> findings;
  for (int i = 1; i <= 14; ++i)
    findings.push_back({.cured_by = {"option=" + std::to_string(i)}, .results = {{"law", 10 * i}}});
  rank_findings(findings);
  ASSERT_EQ(findings.size(), most_findings);
  EXPECT_EQ(trials_where({.findings = findings}, [](const Finding&) { return true; }), 1050);
  EXPECT_EQ(trials_where({.findings = findings}, std::not_fn(is_explained)), 10 + 20 + 30 + 40 + 50);
}

TEST_F(Cures, AreTheOneOptionThatRemovesAnUnknownFault) {
  const EngineFactory make = engine(
      [](const Chosen& chosen) { return chosen.contains("b") && chosen.at("b") == "2" ? "" : "creep"; });
  const Record record = examined(make, {"stiction", "rest"}, {.trials = 48});
  ASSERT_EQ(record.findings.size(), 1U);
  const Finding& finding = record.findings[0];
  EXPECT_THAT(finding.cured_by, ElementsAre("b=2"));
  EXPECT_EQ(finding.mechanism, "");
  EXPECT_TRUE(example_fails(finding, make));
  EXPECT_FALSE(example_fails(finding, make, {{"b", "2"}}));
}

TEST_F(Cures, AreTheFewestOptionsThatWorkOnlyTogether) {
  const auto cure_of = [&](const Switchable::Choose& choose) {
    return examined(engine(choose), {"stiction"}, {.trials = 200, .jobs = 2}).findings.at(0).cured_by;
  };
  EXPECT_THAT(cure_of([](const Chosen& on) {
                return on.contains("a") && on.contains("c") && on.contains("d") ? "" : "creep";
              }),
              ElementsAre("a=1", "c=1", "d=1"));
  // All together is no cure here.
  EXPECT_THAT(cure_of([](const Chosen& on) {
                return on.contains("a") && on.contains("c") && !on.contains("d") ? "" : "creep";
              }),
              ElementsAre("a=1", "c=1"));
}

TEST_F(Cures, OfAMechanismMustRemoveItAndNotMerelyHideIt) {
  const EngineFactory make = engine([](const Chosen& on) {
    return on.contains("a")   ? "lagging-friction-limit+friction-product"
           : on.contains("c") ? ""
                              : "friction-2-percent-high";
  });
  const Finding finding = examined(make, {"coulomb-slide"}, {.trials = 32}).findings.at(0);
  EXPECT_EQ(finding.mechanism, "friction-scale");
  EXPECT_THAT(finding.cured_by, ElementsAre("c=1"));
  EXPECT_EQ(finding.cured, finding.rerun);
}

TEST_F(Cures, OfAMechanismBringItTheLikeTrialsButNotThoseOfOtherLaws) {
  const EngineFactory make = engine([](const Chosen& chosen) {
    return chosen.contains("a") ? "" : "friction-2-percent-high+creep+state-leak";
  });
  const Record record = examined(make, {"stiction", "determinism"}, {.trials = 64});
  const auto named = std::ranges::find(record.findings, "friction-scale", &Finding::mechanism);
  ASSERT_NE(named, record.findings.end());
  EXPECT_GT(named->adopted, 0);
  EXPECT_THAT(named->results, ElementsAre(testing::Pair("stiction", record.results[0].tally.failed)));
  const auto other = std::ranges::find(record.findings, "", &Finding::mechanism);
  ASSERT_NE(other, record.findings.end());
  EXPECT_EQ(other->cured_by, named->cured_by);
  EXPECT_THAT(results_in(*other), ElementsAre("determinism"));
}

TEST_F(Cures, AreStillFoundBesideAnOptionThatBreaksTheEngine) {
  const EngineFactory make = engine([](const Chosen& on) {
    if (on.contains("a")) throw std::runtime_error("broken");
    return on.contains("d") ? "" : "creep";
  });
  const Record record = examined(make, {"stiction"}, {.trials = 32});
  EXPECT_THAT(record.findings.at(0).cured_by, ElementsAre("d=1"));
  EXPECT_EQ(record.results[0].tally.errors.count, 0);
}

TEST_F(Cures, CostNothingWhereNothingFails) {
  int in_gate = 0;
  const Record record = examined(engine([](const Chosen&) { return ""; }), {"stiction"}, {.trials = 16},
                                 [&] { in_gate = scenes(); });
  EXPECT_THAT(record.findings, IsEmpty());
  EXPECT_EQ(scenes(), in_gate);
}

using SlowCures = Cures;

TEST_F(SlowCures, ThatDoNotExistAreGivenUpWithinTheGatesOwnCost) {
  int in_gate = 0;
  const Record record =
      examined(engine([](const Chosen&) { return "friction-over-point-count"; }),
               {"spin-down", "coulomb-slide"}, {.trials = 1000}, [&] { in_gate = scenes(); });
  EXPECT_GT(failed_in(record), 500);
  EXPECT_LE(scenes(), 2 * in_gate);
}

}  // namespace
}  // namespace slipcheck
