// The reference against closed forms, which are exact for its discrete step.

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "reference/tests/scenes.hpp"
#include "slipcheck/error.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck::reference {
namespace {

constexpr double g = 9.81, h = 0.005, mu = 0.5;
constexpr double exactly = 1e-13;

Trajectory simulate(const Scene& scene, const ContactModel& model = {}, const RunOptions& options = {}) {
  const Outcome outcome = make_reference_engine(model)->run(scene, options);
  EXPECT_EQ(outcome.status, Outcome::Status::ok) << outcome.reason;
  return outcome.trajectory;
}

BodyState end_state(const Scene& scene, const ContactModel& model = {}) {
  return simulate(scene, model).states.back().back();
}

Scene bouncing_ball() {
  Scene scene = scene_of({floor_plane(), ball(0.1, {{0, 0, 1.35}, {}, {2, 0, 0}})}, 1400);
  scene.world.restitution = 0.8;
  scene.world.restitution_threshold = 0.140071;
  return scene;
}

TEST(ClosedForm, ABouncingBallEndsRollingAtFiveSevenths) {
  const Trajectory run = simulate(bouncing_ball());
  EXPECT_NEAR(run.states.back()[1].velocity.x, 10.0 / 7, exactly);
  ASSERT_EQ(run.residuals.size(), 1400U);
  EXPECT_LE(*std::ranges::max_element(run.residuals), 1e-30);
}

TEST(ClosedForm, AnObliqueImpactSlipsOrSticks) {
  for (const double slip : {1.0, 10.0}) {
    Scene scene = scene_of({floor_plane(), ball(0.1, {{0, 0, 0.101}, {}, {slip, 0, -1}})});
    scene.world.gravity = {};
    scene.world.restitution = 0.6;
    const BodyState end = end_state(scene);
    EXPECT_NEAR(end.velocity.z, 0.6, exactly);
    EXPECT_NEAR(end.velocity.x, slip - std::min(mu * 1.6, slip * 2 / 7), exactly);
  }
}

TEST(ClosedForm, ABlockHoldsOrSlidesOnAnIncline) {
  for (const double friction : {0.3, 2.0}) {
    for (const double share : {0.999, 1.001}) {
      const double angle = std::atan(share * friction);
      Scene scene = slab_scene({}, {}, 20);
      scene.world.friction = friction;
      scene.world.gravity = g * Vec3{std::sin(angle), 0, -std::cos(angle)};
      const double acceleration = std::max(0.0, g * (std::sin(angle) - friction * std::cos(angle)));
      EXPECT_NEAR(end_state(scene).velocity.x, 20 * h * acceleration, exactly);
    }
  }
}

TEST(ClosedForm, ASlabSpinsDownOnItsFourCornersUnderConeAndPatch) {
  const Scene scene = slab_scene({}, {0, 0, 5}, 10);
  const double braking = mu * g * 0.2 * std::numbers::sqrt2 / scene.bodies[1].inertia.z;
  for (const FrictionModel friction : {FrictionModel::cone, FrictionModel::patch}) {
    EXPECT_NEAR(end_state(scene, {.friction = friction}).angular_velocity.z, 5 - 10 * h * braking, exactly);
  }
}

TEST(ClosedForm, ARockingBlockKeepsItsShareOfTheSpin) {
  const double width = 0.1, height = 0.3, spin = 1;
  Scene scene =
      scene_of({floor_plane(), box({width, 0.2, height},
                                   {{0, 0, height}, {}, spin * Vec3{height, 0, -width}, {0, spin, 0}})});
  scene.world.gravity = {};
  scene.world.friction = 2;
  const double sine_squared = width * width / (width * width + height * height);
  EXPECT_NEAR(end_state(scene).angular_velocity.y, spin * (1 - 1.5 * sine_squared), exactly);
}

TEST(ClosedForm, AStackCarriesAMillionTimesItsBase) {
  const Vec3 cube{0.1, 0.1, 0.1};
  const Scene scene = scene_of({floor_plane(), box(cube, {{0, 0, 0.1}}, 0.01), box(cube, {{0.03, 0, 0.3}}, 1),
                                box(cube, {{0, 0.02, 0.5}}, 1e4)},
                               10);
  const Trajectory run = simulate(scene, {}, {.contacts = true});
  EXPECT_LE(*std::ranges::max_element(run.residuals), 1e-30);
  EXPECT_LT(norm(run.states.back().back().velocity), 1e-20);
  double on_floor = 0;
  for (const ContactImpulse& contact : run.contacts.back())
    on_floor += contact.a == 0 ? contact.normal_impulse : 0;
  EXPECT_NEAR(on_floor / (10001.01 * g * h), 1, exactly);
}

TEST(Step, TumblingKeepsEnergyAndTheSizeOfAngularMomentum) {
  const Scene scene = scene_of({box({0.1, 0.2, 0.3}, {.angular_velocity = {1, 300, 2}})}, 20);
  const auto invariants = [&](const BodyState& state) {
    const Vec3 w = rotate(inverse(state.orientation), state.angular_velocity);
    const Vec3& moments = scene.bodies[0].inertia;
    const Vec3 momentum{moments.x * w.x, moments.y * w.y, moments.z * w.z};
    return std::pair(dot(w, momentum), norm(momentum));
  };
  const BodyState end = end_state(scene);
  EXPECT_GT(norm(end.angular_velocity - scene.bodies[0].start.angular_velocity), 1);
  EXPECT_NEAR(invariants(end).first / invariants(scene.bodies[0].start).first, 1, exactly);
  EXPECT_NEAR(invariants(end).second / invariants(scene.bodies[0].start).second, 1, exactly);
}

TEST(Step, OverlapShrinksByAFifthWithoutSpeed) {
  const BodyState end = end_state(scene_of({floor_plane(), ball(1, {{0, 0, 0.899}})}, 3));
  EXPECT_NEAR(end.position.z, 0.999 - 0.1 * std::pow(0.8, 3), exactly);
  EXPECT_LT(norm(end.velocity), 1e-25);
}

TEST(Step, ABounceInAWedgeGainsNoEnergy) {
  Body left = floor_plane(), right = floor_plane();
  const double lean = 85 * std::numbers::pi / 180;
  left.start.orientation = rotation({0, lean, 0});
  right.start.orientation = rotation({0, -lean, 0});
  Scene scene = scene_of({left, right, ball(0.1, {{0, 0, 0.1 / std::cos(lean)}, {}, {1, 0, 0}})});
  scene.world = {.gravity = {}, .dt = h, .steps = 1, .friction = 0, .restitution = 1};
  EXPECT_NEAR(norm(end_state(scene).velocity), 1, 1e-12);
}

TEST(Step, ABallCrushedBetweenPlanesIsUndecided) {
  Body press = floor_plane();
  press.motion = Motion::kinematic;
  press.start = {{0, 0, 0.2}, {0, 1, 0, 0}, {0, 0, -1}};
  const Scene scene = scene_of({floor_plane(), press, ball(0.1, {{0, 0, 0.1}})});
  const Outcome outcome = make_reference_engine()->run(scene, {});
  EXPECT_EQ(outcome.status, Outcome::Status::undecided);
  EXPECT_TRUE(outcome.reason.starts_with("the reference cannot certify step 1: it found no impulses"));
  EXPECT_TRUE(std::isinf(make_reference_simulation(scene)->step()));
}

TEST(Step, AnIslandPastTheLimitIsUndecidedAtOnce) {
  std::vector bodies{floor_plane()};
  for (int level = 0; level < 2001; ++level) bodies.push_back(ball(0.5, {{0, 0, 0.5 + level}}));
  const Outcome outcome = make_reference_engine()->run(scene_of(bodies), {});
  EXPECT_EQ(outcome.status, Outcome::Status::undecided);
  EXPECT_TRUE(outcome.reason.ends_with("need 6003 rows, and its limit is 6000")) << outcome.reason;
}

TEST(Step, SamplingKeepsEveryNthFrameAndTheLast) {
  const Scene scene = slab_scene({1, 0, 0}, {}, 7);
  const std::vector<Frame> all = simulate(scene).states;
  EXPECT_EQ(simulate(scene, {}, {.every = 3}).states, (std::vector{all[0], all[3], all[6], all[7]}));
}

TEST(Model, MidpointLeverArmsAddHalfTheGapTimesTheFrictionImpulse) {
  const Trajectory run = simulate(bouncing_ball(), {.lever_arm = LeverArm::midpoint}, {.contacts = true});
  const ContactImpulse& first = run.contacts[100].at(0);
  const BodyState& after = run.states[101][1];
  EXPECT_NEAR(first.gap, 0.0114875, exactly);
  EXPECT_NEAR(0.1 * after.velocity.x + 0.004 * after.angular_velocity.y,
              0.2 + norm(first.friction_impulse) * first.gap / 2, exactly);
  EXPECT_NEAR(run.states.back()[1].velocity.x, 1.4503, 1e-4);
}

TEST(Model, OnlyPerBodyLeverArmsLoseAngularMomentum) {
  Scene scene = scene_of({ball(0.1, {}), ball(0.1, {{0, 0, 0.201}, {}, {1, 0, -1}}, 3)});
  scene.world.gravity = {};
  for (const LeverArm lever_arm : {LeverArm::mass_weighted, LeverArm::midpoint, LeverArm::per_body}) {
    const Frame end = simulate(scene, {.lever_arm = lever_arm}).states.back();
    const auto about_origin = [](const BodyState& state) {
      return cross(state.position, state.velocity).y + 0.004 * state.angular_velocity.y;
    };
    const double momentum = about_origin(end[0]) + 3 * about_origin(end[1]);
    const double lost = lever_arm == LeverArm::per_body ? 0.001 * end[0].velocity.x : 0;
    EXPECT_NEAR(momentum, 3 * 0.201 - lost, exactly);
  }
}

TEST(Model, ThePyramidIsTooStrongOnlyOffItsAxes) {
  const ContactModel pyramid{.friction = FrictionModel::pyramid};
  EXPECT_NEAR(end_state(slab_scene({1, 0, 0}), pyramid).velocity.x, 1 - mu * g * h, exactly);
  EXPECT_NEAR(end_state(slab_scene({1, 1, 0}), pyramid).velocity.x, 1 - mu * g * h, exactly);
  EXPECT_NEAR(end_state(slab_scene({1, 1, 0})).velocity.x, 1 - mu * g * h / std::numbers::sqrt2, exactly);
}

TEST(Model, APatchThatSlidesAndSpinsGetsBothLimitsInFull) {
  const Scene scene = slab_scene({1, 0, 0}, {0, 0, 5});
  const BodyState end = end_state(scene, {.friction = FrictionModel::patch});
  EXPECT_NEAR(end.velocity.x, 1 - mu * g * h, exactly);
  EXPECT_NEAR(end.angular_velocity.z, 5 - mu * g * h * 0.2 * std::numbers::sqrt2 / scene.bodies[1].inertia.z,
              exactly);
}

TEST(Model, SpinAboutTheNormal) {
  Scene scene = scene_of({floor_plane(), ball(0.1, {{0, 0, 0.1}, {}, {}, {0, 0, 10}})});
  scene.world.spinning_friction = 0.01;
  const auto spin = [&](const ContactModel& model) { return end_state(scene, model).angular_velocity.z; };
  EXPECT_NEAR(spin({}), 10 - 0.01 * g * h / 0.004, exactly);
  EXPECT_NEAR(spin({.friction = FrictionModel::patch}), 10 - 0.01 * g * h / 0.004, exactly);
  EXPECT_EQ(spin({.friction = FrictionModel::none}), 10);
  EXPECT_NEAR(spin({.spin = SpinModel::momentum_cap}), 10 - mu * g * h / 0.004, exactly);
  EXPECT_EQ(spin({.spin = SpinModel::momentum_cap, .static_ratio = 2}), 0);
}

TEST(Model, SoftContactSinksABoxTheSameAtAnyMass) {
  for (const double mass : {0.01, 100.0}) {
    const Scene scene = scene_of({floor_plane(), box({0.2, 0.2, 0.05}, {{0, 0, 0.05}}, mass)}, 200);
    EXPECT_NEAR(end_state(scene, {.contact = NormalModel::soft}).position.z, 0.05 - 0.1078e-3, 1e-7);
    // With mu = 0.5, the four edges of a pyramid are together 4 / (2 mu^2 (1 + mu^2)) times as stiff as one
    // row.
    const double depth =
        0.05 -
        end_state(scene, {.friction = FrictionModel::pyramid, .contact = NormalModel::soft}).position.z;
    const double d = 0.9 + 0.05 * 2 * std::pow(depth / 0.001, 2);
    EXPECT_NEAR(4 * 6.4 * d * d / (1 - d) * depth / std::pow(0.95 * 0.02, 2), g, 1e-6);
  }
}

TEST(Model, SoftContactLiftsAFastBox) {
  const Scene scene = slab_scene({3, 0, 0}, {}, 20);
  EXPECT_GT(end_state(scene, {.contact = NormalModel::soft}).position.z, 0.051);
  EXPECT_EQ(end_state(scene).position.z, 0.05);
}

TEST(Model, APairMayOverrideFrictionRestitutionAndMass) {
  Scene scene = scene_of({ball(0.1, {}), ball(0.1, {{0, 0, 0.2}, {}, {1, 0, -1}})});
  scene.world.gravity = {};
  scene.pairs = {{.bodies = {1, 0}, .friction = 0, .restitution = 0.5, .inverse_mass_scale = {1, 0}}};
  const Frame end = simulate(scene).states.back();
  EXPECT_EQ(end[0].velocity, Vec3{});
  EXPECT_EQ(end[1].velocity, (Vec3{1, 0, 0.5}));
}

TEST(Model, MayChangeBetweenSteps) {
  const auto simulation = make_reference_simulation(slab_scene({1, 0, 0}));
  EXPECT_LE(simulation->step(), 1e-30);
  simulation->set_model({.friction = FrictionModel::none});
  EXPECT_LE(simulation->step(), 1e-30);
  EXPECT_NEAR(simulation->states()[1].velocity.x, 1 - mu * g * h, exactly);
  EXPECT_THROW(simulation->set_model({.friction = FrictionModel::patch, .contact = NormalModel::soft}),
               InputError);
}

}  // namespace
}  // namespace slipcheck::reference
