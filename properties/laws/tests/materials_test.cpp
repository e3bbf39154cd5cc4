// The law `materials`, and the other laws on scenes whose bodies have their own values.

#include <gtest/gtest.h>

#include <numeric>

#include "properties/mutants/mutants.hpp"
#include "properties/trial/pipeline.hpp"
#include "scene/materials.hpp"
#include "slipcheck/check.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck {
namespace {

// The float solver, which declares one rule for both coefficients and changes each scene before it runs it.
class Miscombining : public Engine {
 public:
  Miscombining(CombineRule declared, std::function<void(Scene&)> change)
      : declared_(declared), change_(std::move(change)) {}

  EngineInfo info() const override {
    EngineInfo info = solver_->info();
    info.friction_combine = info.restitution_combine = declared_;
    return info;
  }

  Outcome run(const Scene& given, const RunOptions& options) override {
    Scene scene = given;
    change_(scene);
    return solver_->run(scene, options);
  }

 private:
  CombineRule declared_;
  std::function<void(Scene&)> change_;
  std::unique_ptr<Engine> solver_ = make_float_engine();
};

// How often each mechanism is named among the failing trials.
std::map<std::string, int> mechanisms_of(const EngineFactory& engine) {
  EngineInstance instance(engine);
  std::map<std::string, int> counts;
  std::array<std::int64_t, 48> indices{};
  std::iota(indices.begin(), indices.end(), 0);
  for (const TrialRecord& record : run_trials(find_law("materials"), 1, indices, instance, {})) {
    if (record.judgement.failed()) ++counts[record.judgement.measure.mechanism];
  }
  counts.erase("");
  return counts;
}

void expect_only(const std::string& mechanism, CombineRule declared,
                 const std::function<void(Scene&)>& change) {
  const auto counts = mechanisms_of([&] { return std::make_unique<Miscombining>(declared, change); });
  ASSERT_EQ(counts.size(), 1) << mechanism << " for " << name_of(declared);
  EXPECT_EQ(counts.begin()->first, "combine-rule/" + mechanism) << name_of(declared);
}

TEST(MaterialsLaw, NamesTheRuleThatAnEngineReallyUses) {
  for (const Coefficient& coefficient : coefficients) {
    for (const CombineRule declared : combine_rules) {
      for (const CombineRule used : combine_rules) {
        if (used != declared)
          expect_only(name_of(used), declared, [&](Scene& scene) { scene.world.*coefficient.rule = used; });
      }
    }
  }
}

TEST(MaterialsLaw, TellsOneBodysValueAndTheWorldsFromARule) {
  expect_only("one-body", CombineRule::min,
              [](Scene& scene) { scene.bodies[1].friction = scene.bodies[0].friction; });
  expect_only("ignored", CombineRule::average, [](Scene& scene) {
    for (Body& body : scene.bodies) body.friction.reset();
  });
}

TEST(MaterialsLaw, NamesNoRuleForAValueThatNoneGives) {
  const auto add = [](Scene& scene) {
    if (!has_own(scene, friction_coefficient)) return;
    const double usual = scene.world.friction;
    const double sum = scene.bodies[0].friction.value_or(usual) + scene.bodies[1].friction.value_or(usual);
    for (Body& body : scene.bodies) body.friction = sum + 1;
  };
  const EngineFactory engine = [&] { return std::make_unique<Miscombining>(CombineRule::min, add); };
  EXPECT_EQ(check_law(find_law("materials"), engine, {.trials = 48}).verdict, Verdict::fail);
  EXPECT_TRUE(mechanisms_of(engine).empty());
}

TEST(MaterialsLaw, PassesFaultsThatAreNotOfTheCombining) {
  for (const char* name :
       {"square-limit", "friction-2-percent-high", "friction-capped", "restitution-product"}) {
    const LawCheck check = check_law(find_law("materials"), find_mutant(name).make, {.trials = 200});
    EXPECT_EQ(check.verdict, Verdict::pass) << name << "\n" << check.text;
  }
}

// The same scene with the world's values on every body, and others in the world, which then hold for no pair.
Trial with_values_on_bodies(Trial trial, double decoy) {
  World& world = trial.scene.world;
  for (Body& body : trial.scene.bodies) {
    body.friction = world.friction;
    body.restitution = world.restitution;
  }
  world.friction_combine = world.restitution_combine = CombineRule::min;
  world.friction = world.restitution = decoy;
  return trial;
}

TEST(Materials, NoLawReadsTheWorldsValuesWhereBodiesHaveTheirOwn) {
  EngineInstance instance([] { return make_float_engine(); });
  for (const Law& law : all_laws()) {
    for (int index = 0; index < 12; ++index) {
      TrialRecord record{.recipe = recipe_of(law, 1, index)};
      draw_trial(law, instance.info, record);
      if (!record.trial || has_materials(record.trial->scene)) continue;
      const Judgement plain = run_trial(law, *record.trial, instance, {}).judgement;
      const Judgement own =
          run_trial(law, with_values_on_bodies(*record.trial, index % 2), instance, {}).judgement;
      EXPECT_EQ(own.status, plain.status) << law.name << " " << index << ": " << own.reason;
      EXPECT_EQ(own.ratio, plain.ratio) << law.name << " " << index;
    }
  }
}

}  // namespace
}  // namespace slipcheck
