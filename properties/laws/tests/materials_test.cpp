// The law `materials`, and the other laws on scenes whose bodies have their own values.

#include <gtest/gtest.h>

#include "properties/mutants/mutants.hpp"
#include "properties/tests/miswired.hpp"
#include "properties/trial/pipeline.hpp"
#include "scene/materials.hpp"
#include "slipcheck/check.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck {
namespace {

// On the float solver, which declares one rule for both coefficients and changes each scene before it runs
// it.
Verdict verdict_on(CombineRule declared, const toy::Slip& change) {
  EngineInfo info = make_float_engine()->info();
  info.friction_combine = info.restitution_combine = declared;
  const EngineFactory engine = [&] {
    return std::make_unique<toy::Miswired>(info, make_float_engine(), change);
  };
  return check_law(find_law("materials"), engine, {.trials = 48, .findings = false}).verdict;
}

TEST(MaterialsLaw, FailsEveryRuleButTheDeclaredOne) {
  for (const Coefficient& coefficient : coefficients) {
    for (const CombineRule declared : combine_rules) {
      for (const CombineRule used : combine_rules) {
        const Verdict verdict =
            verdict_on(declared, [&](Scene& scene) { scene.world.*coefficient.rule = used; });
        EXPECT_EQ(verdict == Verdict::fail, used != declared)
            << name_of(used) << " for " << name_of(declared);
      }
    }
  }
}

TEST(MaterialsLaw, FailsAnEngineThatReadsOneBodyOrOnlyTheWorld) {
  const auto read_one_body = [](Scene& scene) {
    scene.bodies.back().friction = scene.bodies.front().friction;
  };
  const auto read_the_world = [](Scene& scene) {
    for (Body& body : scene.bodies) body.friction.reset();
  };
  EXPECT_EQ(verdict_on(CombineRule::min, read_one_body), Verdict::fail);
  EXPECT_EQ(verdict_on(CombineRule::average, read_the_world), Verdict::fail);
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
      draw_trial(law, instance.info, std::nullopt, record);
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
