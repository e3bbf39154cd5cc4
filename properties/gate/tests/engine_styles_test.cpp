// Engines that are sound in another way than ours: without planes, or with a slop.

#include <gmock/gmock.h>

#include "properties/gate/cases.hpp"
#include "properties/gate/gate.hpp"
#include "properties/measure/geometry.hpp"
#include "properties/mutants/mutants.hpp"
#include "properties/tests/miswired.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck {
namespace {

const Settings with_control{.trials = 100, .control = [] { return make_float_engine(); }};

EngineUnderTest without_planes(const EngineFactory& make) {
  EngineInfo info = make()->info();
  std::erase_if(info.pairs, [](const std::string& pair) { return pair.find("plane") != std::string::npos; });
  const toy::Slip refuse_planes = [](Scene& scene) {
    EXPECT_EQ(std::ranges::count(scene.bodies, Shape::plane, &Body::shape), 0);
  };
  return {"boxes", [=] { return std::make_unique<toy::Miswired>(info, make(), refuse_planes); }, info};
}

GatePlan case_named(const std::string& name) {
  const std::vector<Case> cases = built_in_cases();
  return {.cases = {*std::ranges::find(cases, name, &Case::name)}};
}

TEST(SlowWithoutPlanes, ASoundEnginePassesEveryLawAndCase) {
  GatePlan gate{.cases = built_in_cases()};
  std::erase_if(gate.cases,
                [](const Case& checked) { return checked.law.has_value(); });  // of one exact scene
  for (const Law& law : all_laws()) gate.laws.push_back(&law);
  for (const Result& result : run_gate(gate, without_planes(with_control.control), with_control))
    EXPECT_EQ(result.verdict, Verdict::pass) << result.name << ": " << result.note;
}

TEST(WithoutPlanes, CasesOnBoxFloorsStillCatchFaults) {
  for (const auto& [name, mutant] :
       {std::pair("stopping-distance", "friction-2-percent-high"), {"incline-holds", "creep"}})
    EXPECT_EQ(run_gate(case_named(name), without_planes(mutant_engine(mutant)), with_control).front().verdict,
              Verdict::fail)
        << name;
}

// On a floor that leans by θ, a ball gains the speed 5 g θ t / 7.
TEST(WithoutPlanes, ABoxFloorAllowsForItsNormal) {
  Body ball{.name = "ball", .radius = 0.1, .mass = 1, .start = {{0, 0, 0.1}}};
  ball.inertia = solid_inertia(ball);
  const Case resting{
      .name = "resting",
      .scene = {.world = {.dt = 0.01, .steps = 100},
                .bodies = {{.name = "floor", .shape = Shape::plane, .motion = Motion::fixed}, ball}},
      .expectations = {{.probe = {1, Probe::Quantity::velocity, 0}, .step = 100, .abs = 1e-6},
                       {.probe = {1, Probe::Quantity::position, 2}, .step = 100, .value = 0.1, .abs = 1e-6}}};
  const Result result =
      run_gate({.cases = {resting}}, without_planes(with_control.control), with_control).front();
  EXPECT_NEAR(result.expectations.at(0).allowance, 5 * 9.81 * 1e-3 / 7, 1e-4);
  EXPECT_LT(result.expectations.at(1).allowance, 1e-5);
}

TEST(WithoutPlanes, ACaseThatABaselineDidNotJudgeWaitsForItsUpdate) {
  const GatePlan plan = case_named("stopping-distance");
  std::vector<Result> results = planned_results(plan, "boxes", {});
  results[0].precedent = {.keeps_planes = true};
  run_gate(plan, without_planes(mutant_engine("friction-2-percent-high")), with_control, results);
  EXPECT_EQ(results[0].verdict, Verdict::unsupported);
}

// Bodies that are smaller by half the slop touch only once the real ones overlap by all of it.
Verdict agreement_with_slop(const EngineFactory& make, double slop) {
  const toy::Slip shrink = [slop](Scene& scene) {
    for (Body& body : scene.bodies) grow(body, -slop / 2);
  };
  const EngineInfo info = make()->info();
  const EngineUnderTest target{"slop", [=] { return std::make_unique<toy::Miswired>(info, make(), shrink); },
                               info};
  return run_gate({.laws = {&find_law("reference-agreement")}, .shrink = Shrink::nothing}, target,
                  {.trials = 200})
      .front()
      .verdict;
}

TEST(SlowSlop, ReferenceAgreementAcceptsASlopAndStillSeesOtherFaults) {
  for (const double slop : {1e-5, 1e-4, 5e-4})
    EXPECT_EQ(agreement_with_slop(with_control.control, slop), Verdict::pass) << slop;
  const EngineFactory on_overlap = [] { return make_float_engine({.detect = Detection::fixed}); };
  EXPECT_EQ(agreement_with_slop(on_overlap, 1e-5), Verdict::pass);
  EXPECT_EQ(agreement_with_slop(with_control.control, 0.005), Verdict::fail);
  EXPECT_EQ(agreement_with_slop(mutant_engine("friction-2-percent-high"), 1e-5), Verdict::fail);
}

}  // namespace
}  // namespace slipcheck
