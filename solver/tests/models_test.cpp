// Each contact model against its closed forms.

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "io/case_file.hpp"
#include "slipcheck/error.hpp"
#include "solver/tests/scenes.hpp"

namespace slipcheck::test {
namespace {

constexpr ContactModel midpoint{.lever_arm = LeverArm::midpoint};
constexpr ContactModel per_body{.lever_arm = LeverArm::per_body};
constexpr ContactModel soft{.contact = NormalModel::soft};
const SolverOptions in_double{.precision = Precision::float64};

const BodyState& last(const Trajectory& run) { return run.states.back().back(); }

Scene sliding_slab(const Vec3& velocity, const Vec3& spin, int steps) {
  return scene_of({.dt = 0.002, .steps = steps},
                  {plane(), box({0.5, 0.5, 0.05}, 3, {{0, 0, 0.05}, {}, velocity, spin})});
}

TEST(Catalogue, EveryCaseHoldsInBothPrecisions) {
  int checked = 0;
  for (const auto& file : std::filesystem::directory_iterator(SLIPCHECK_SOURCE_DIR "/cases")) {
    if (file.path().extension() != ".toml") continue;
    const Case known = read_case(file.path());
    for (const SolverOptions& options : {SolverOptions{}, in_double}) {
      const Trajectory run = simulate(known.scene, {}, options);
      for (const Expectation& expected : known.expectations) {
        EXPECT_NEAR(observe(expected, run).value, expected.value, expected.allowance())
            << known.name << ' ' << expected.measure;
        ++checked;
      }
    }
  }
  EXPECT_GT(checked, 60);
}

TEST(LeverArm, MidpointSpeedsTheRollingBallUp) {
  for (const char* name : {"bouncing-sphere", "bouncing-sphere-on-box"}) {
    EXPECT_NEAR(last(simulate(case_scene(name), midpoint)).velocity.x, 1.4503, 1e-4) << name;
    EXPECT_NEAR(last(simulate(case_scene(name), per_body)).velocity.x, 10.0 / 7, 1e-5) << name;
  }
}

// The change of m v R + I w at the ball's first impact, and that impact.
std::pair<double, ContactImpulse> first_jump(const Scene& scene, const ContactModel& model) {
  const Trajectory run = simulate(scene, model);
  const Body& body = scene.bodies[1];
  const auto momentum = [&](std::size_t step) {
    const BodyState& state = run.states[step][1];
    return body.mass * state.velocity.x * body.radius + body.inertia.y * state.angular_velocity.y;
  };
  std::size_t step = 0;
  while (run.contacts.at(step).empty() || run.contacts[step][0].normal_impulse == 0) ++step;
  return {momentum(step + 1) - momentum(step), run.contacts[step][0]};
}

TEST(LeverArm, MidpointJumpsByHalfTheGapTimesFriction) {
  const auto [jump, impact] = first_jump(case_scene("bouncing-sphere"), midpoint);
  // After n steps of free fall the ball has dropped g h^2 n (n + 1) / 2.
  EXPECT_NEAR(impact.gap, 1.25 - g * 0.005 * 0.005 * 100 * 101 / 2, 1e-5);
  EXPECT_NEAR(jump, norm(impact.friction_impulse) * impact.gap / 2, 1e-7);
  EXPECT_NEAR(jump, 0.0030267, 2e-6);
}

TEST(LeverArm, TheJumpChangesSignWhenContactComesAfterOverlap) {
  Scene scene = case_scene("bouncing-sphere");
  scene.world.speculative_distance = 0.01;
  const auto [jump, impact] =
      first_jump(scene, {.lever_arm = LeverArm::midpoint, .detect = Detection::fixed});
  EXPECT_NEAR(impact.gap, 1.25 - g * 0.005 * 0.005 * 101 * 102 / 2, 1e-5);
  EXPECT_NEAR(jump, norm(impact.friction_impulse) * impact.gap / 2, 1e-7);
  EXPECT_LT(jump, -0.003);
  EXPECT_NEAR(first_jump(scene, {.detect = Detection::fixed}).first, 0, 1e-7);
}

TEST(LeverArm, MakesNoDifferenceWithoutFriction) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    Scene scene = Random(seed).heap(3);
    scene.world.friction = scene.world.spinning_friction = 0;
    const SolverOptions sweeps{.iterations = 20};
    for (const ContactModel& model : {midpoint, per_body}) {
      EXPECT_EQ(simulate(scene, model, sweeps).states, simulate(scene, {}, sweeps).states);
    }
  }
}

TEST(LeverArm, PerBodyLosesTheCoupleAcrossTheGap) {
  const Scene scene = scene_of({.gravity = {}, .dt = 0.01, .steps = 1},
                               {ball(0.1, 1, {}), ball(0.1, 3, {{0, 0, 0.21}, {}, {1, 0, -2}})});
  const auto momentum_change = [&](const Trajectory& run) {
    Vec3 change;
    for (std::size_t i = 0; i < 2; ++i) {
      const Body& body = scene.bodies[i];
      change += body.mass * cross(body.start.position, run.states[1][i].velocity - body.start.velocity) +
                body.inertia.x * run.states[1][i].angular_velocity;
    }
    return change;
  };
  // Only swept contacts catch two balls across a gap.
  const auto swept_with = [&](LeverArm lever_arm) {
    return simulate(scene, {.lever_arm = lever_arm, .detect = Detection::swept});
  };
  const Trajectory run = swept_with(LeverArm::per_body);
  const ContactImpulse& impact = run.contacts[0].at(0);
  EXPECT_GT(norm(impact.friction_impulse), 0.1);
  EXPECT_LT(norm(momentum_change(run) - impact.gap * cross(impact.normal, impact.friction_impulse)), 1e-7);
  EXPECT_LT(norm(momentum_change(swept_with(LeverArm::mass_weighted))), 1e-7);
  EXPECT_LT(norm(momentum_change(swept_with(LeverArm::midpoint))), 1e-7);
}

TEST(Pyramid, IsRootTwoTooStrongOnTheDiagonalAndRightAlongATangent) {
  const auto distance = [](const Vec3& heading, FrictionModel friction) {
    const Vec3 end = last(simulate(sliding_slab(3 * heading, {}, 400), {.friction = friction})).position;
    return dot(end, heading) + 3 * 0.002 / 2;  // the integrator stops v h / 2 early
  };
  const Vec3 diagonal = direction({1, 1, 0});
  const double exact = 3 * 3 / (2 * 0.5 * g);
  EXPECT_NEAR(distance(diagonal, FrictionModel::cone), exact, 1e-4);
  EXPECT_NEAR(distance(diagonal, FrictionModel::pyramid), exact / std::sqrt(2.0), 1e-4);
  EXPECT_NEAR(distance({1, 0, 0}, FrictionModel::pyramid), exact, 1e-4);
}

TEST(Patch, GivesASlidingSpinningSlabBothLimitsInFull) {
  const Scene scene = sliding_slab({2, 0, 0}, {0, 0, 5}, 1);
  const Trajectory run = simulate(scene, {.friction = FrictionModel::patch});
  const double limit = 0.5 * 3 * g * 0.002;
  ASSERT_EQ(run.contacts[0].size(), 1U);
  EXPECT_NEAR(run.contacts[0][0].patch_radius, std::sqrt(0.5), 1e-6);
  EXPECT_NEAR(last(run).velocity.x, 2 - limit / 3, 1e-6);
  EXPECT_NEAR(last(run).angular_velocity.z, 5 - limit * std::sqrt(0.5) / scene.bodies[1].inertia.z, 1e-6);
  EXPECT_GT(last(simulate(scene)).velocity.x, 2 - 0.6 * limit / 3);
}

TEST(NoFriction, KeepsTheSlideAndTheSupport) {
  const BodyState end =
      last(simulate(sliding_slab({2, 0, 0}, {0, 0, 5}, 100), {.friction = FrictionModel::none}));
  EXPECT_NEAR(end.velocity.x, 2, 1e-6);
  EXPECT_NEAR(end.angular_velocity.z, 5, 1e-5);
  EXPECT_NEAR(end.position.z, 0.05, 1e-6);
}

TEST(Spin, TorsionalIsACoupleAndMomentumCapComparesItWithAForce) {
  const auto spin_after_a_step = [](double spin, const ContactModel& model) {
    const Body top = ball(0.1, 2, {.position = {0, 0, 0.1}, .angular_velocity = {0, 0, spin}});
    return last(simulate(scene_of({.dt = 0.001, .steps = 1, .spinning_friction = 0.02}, {plane(), top}),
                         model))
        .angular_velocity.z;
  };
  const double load_per_inertia = g * 0.001 / (0.4 * 0.1 * 0.1);
  EXPECT_NEAR(spin_after_a_step(10, {}), 10 - 0.02 * load_per_inertia, 1e-5);
  EXPECT_NEAR(spin_after_a_step(10, {.spin = SpinModel::momentum_cap}), 10 - 0.5 * load_per_inertia, 1e-5);
  EXPECT_NEAR(spin_after_a_step(2, {.spin = SpinModel::momentum_cap}), 2 - 0.5 * load_per_inertia, 1e-5);
  EXPECT_NEAR(spin_after_a_step(2, {.spin = SpinModel::momentum_cap, .static_ratio = 2}), 0, 1e-6);
}

TEST(Soft, SinksARestingBoxByTheSameDepthAtAnyMass) {
  for (const double mass : {0.01, 1.0, 1000.0}) {
    const Scene scene =
        scene_of({.dt = 0.005, .steps = 200}, {plane(), box({0.1, 0.1, 0.1}, mass, {{0, 0, 0.1}})});
    EXPECT_NEAR(0.1 - last(simulate(scene, soft)).position.z, 0.1078e-3, 0.0002e-3);
    // With mu = 1 a point's four edges together have the compliance of the cone's one normal row.
    Scene rough = scene;
    rough.world.friction = 1;
    EXPECT_NEAR(
        0.1 - last(simulate(rough, {.friction = FrictionModel::pyramid, .contact = NormalModel::soft}))
                  .position.z,
        0.1078e-3, 0.0002e-3);
  }
}

TEST(Soft, ThrowsThePushedCubeOffTheFloor) {
  const auto share_airborne = [](const ContactModel& model) {
    const Trajectory run = simulate(case_scene("pushed-cube"), model);
    const auto is_airborne = [](const std::vector<ContactImpulse>& points) {
      return std::ranges::all_of(points,
                                 [](const ContactImpulse& point) { return point.normal_impulse == 0; });
    };
    return static_cast<double>(std::count_if(run.contacts.begin() + 100, run.contacts.end(), is_airborne)) /
           200;
  };
  EXPECT_GT(share_airborne(soft), 0.3);
  EXPECT_EQ(share_airborne({}), 0);
}

TEST(Overrides, ReplaceThePairsValuesWhicheverBodyIsListedFirst) {
  Scene scene =
      scene_of({.gravity = {}, .dt = 0.01, .steps = 1},
               {ball(0.1, 1, {.position = {0, 0, 0.2}, .velocity = {1, 0, -2}}), box({1, 1, 0.1}, 1, {})});
  const PairOverride ball_first{{0, 1}, 0, 0.5, {1, 0}, {1, 0}};
  const PairOverride box_first{{1, 0}, 0, 0.5, {0, 1}, {0, 1}};
  for (const PairOverride& pair : {ball_first, box_first}) {
    scene.pairs = {pair};
    const Frame end = simulate(scene).states.back();
    EXPECT_LT(norm(end[0].velocity - Vec3{1, 0, 1}), 1e-6);
    EXPECT_EQ(end[1].velocity, Vec3{});
  }
  scene.pairs = {{.bodies = {0, 1}, .inverse_mass_scale = {0, 0}, .inverse_inertia_scale = {0, 0}}};
  EXPECT_EQ(simulate(scene).states.back()[0].velocity, (Vec3{1, 0, -2}));
}

TEST(Overlap, ShrinksByAFifthAStepInTheSharesOfTheScaledMasses) {
  Scene scene =
      scene_of({.gravity = {}, .dt = 0.01, .steps = 1}, {ball(0.1, 1, {}), ball(0.1, 1, {{0.18, 0, 0}})});
  scene.pairs = {{.bodies = {0, 1}, .inverse_mass_scale = {1, 3}}};
  const Frame end = simulate(scene).states.back();
  const double removed = 0.2 * (0.02 - 1e-3 * 0.1);
  EXPECT_NEAR(end[0].position.x, -removed / 4, 1e-7);
  EXPECT_NEAR(end[1].position.x, 0.18 + 3 * removed / 4, 1e-7);
  EXPECT_EQ(end[1].velocity, Vec3{});
}

TEST(Switching, AppliesFromTheNextStep) {
  const auto simulation = make_float_simulation(sliding_slab({2, 0, 0}, {}, 1));
  double expected = 2;
  for (const FrictionModel friction : {FrictionModel::cone, FrictionModel::none, FrictionModel::patch}) {
    simulation->set_model({.friction = friction});
    for (int i = 0; i < 10; ++i) EXPECT_LT(simulation->step(), 1e-5);
    expected -= friction == FrictionModel::none ? 0 : 10 * 0.5 * g * 0.002;
    EXPECT_NEAR(simulation->states()[1].velocity.x, expected, 1e-5);
  }
}

TEST(Switching, DropsTheWarmStart) {
  const Scene scene = case_scene("stack-of-five");
  const auto switched = make_float_simulation(scene, {}, {.iterations = 2});
  const auto cold = make_float_simulation(scene, {}, {.iterations = 2, .warm_start = false});
  const auto warm = make_float_simulation(scene, {}, {.iterations = 2});
  for (int i = 0; i < 5; ++i) {
    switched->set_model({});
    for (Simulation* simulation : {switched.get(), cold.get(), warm.get()}) simulation->step();
  }
  EXPECT_EQ(switched->states(), cold->states());
  EXPECT_NE(switched->states(), warm->states());
}

TEST(Settings, WithoutMeaningAreRefused) {
  EXPECT_THROW(make_float_engine({}, {.simd = "mmx"}), InputError);
  EXPECT_THROW(make_float_engine({}, {.iterations = -1}), InputError);
  EXPECT_THROW(make_float_engine({}, {.threads = 0}), InputError);
  EXPECT_THROW(make_float_engine({.friction = FrictionModel::patch, .contact = NormalModel::soft}),
               InputError);
  EXPECT_THROW(make_float_simulation({}), InputError);
}

}  // namespace
}  // namespace slipcheck::test
