// Rolling friction in both solvers, against closed forms that are exact for the discrete step.

#include <gtest/gtest.h>

#include <numbers>

#include "slipcheck/error.hpp"
#include "solver/tests/scenes.hpp"

namespace slipcheck::test::rolling {
namespace {

constexpr double radius = 0.1, mass = 2, h = 0.005, length = 0.005;
constexpr double limit = length * mass * g;  // N m
constexpr Vec3 up{0, 0, 1};

// `check` gets a run and the error that its speeds may have, as a share of the scene's. In float that is
// what 2e-6 a step adds up to in fifty steps.
template <class Check>
void on_each_solver(const Scene& scene, const ContactModel& model, const Check& check) {
  const std::array engines{std::pair{make_float_engine(model), 1e-4},
                           std::pair{make_float_engine(model, {.precision = Precision::float64}), 1e-9},
                           std::pair{make_reference_engine(model), 1e-12}};
  for (const auto& [engine, share] : engines) {
    SCOPED_TRACE(share);
    const Outcome outcome = engine->run(scene, {.contacts = true});
    ASSERT_EQ(outcome.status, Outcome::Status::ok) << outcome.reason;
    check(outcome.trajectory, share);
  }
}

Vec3 heading_at(double angle) { return {std::cos(angle), std::sin(angle), 0}; }

Scene on_floor(Body body, int steps) {
  body.start.position.z = radius;
  return scene_of({.dt = h, .steps = steps, .rolling_friction = length}, {plane(), body});
}

BodyState rolling_at(const Vec3& velocity) {
  return {.velocity = velocity, .angular_velocity = cross(up, velocity) / radius};
}

Vec3 couple_in(const std::vector<ContactImpulse>& step) {
  Vec3 sum;
  for (const ContactImpulse& point : step) sum += point.rolling_impulse;
  return sum;
}

// About the point of contact, (I + m R²) ω' = -limit.
TEST(Rolling, SlowsARoundBodyAtItsRateAlongAnyHeadingUnderEachModel) {
  for (const ContactModel& model :
       {ContactModel{}, ContactModel{.friction = FrictionModel::pyramid},
        ContactModel{.friction = FrictionModel::patch}, ContactModel{.spin = SpinModel::momentum_cap}}) {
    for (const double angle : {0.0, 0.5, 3.9}) {
      const Vec3 heading = heading_at(angle);
      BodyState start = rolling_at(heading);
      start.orientation = rotation(std::numbers::pi / 2 * heading);
      const Body wheel{
          .shape = Shape::cylinder, .radius = radius, .half_length = 0.03, .mass = mass, .start = start};
      for (const Body& body : {ball(radius, mass, start), capsule(radius, 0.3, mass, start), wheel}) {
        const Scene scene = on_floor(body, 5);
        const double braking = limit * radius / (scene.bodies[1].inertia.z + mass * radius * radius);
        on_each_solver(scene, model, [&](const Trajectory& run, double share) {
          EXPECT_LT(norm(run.states.back()[1].velocity - (1 - 5 * h * braking) * heading), share);
          EXPECT_LT(norm(couple_in(run.contacts.back()) + limit * h * cross(up, heading)),
                    100 * share * limit * h);
        });
      }
    }
  }
}

TEST(Rolling, HoldsInsideADiscOfTorquesAndGivesWayOutsideIt) {
  for (const double angle : {0.0, std::numbers::pi / 4, 2.0}) {
    for (const double part : {0.98, 1.02}) {
      Scene scene = on_floor(ball(radius, mass, {}), 10);
      scene.loads = {{.body = 1, .torque = part * limit * heading_at(angle), .to_step = 10}};
      const double spin = std::max(part - 1, 0.0) * limit * 10 * h / (1.4 * mass * radius * radius);
      on_each_solver(scene, {}, [&](const Trajectory& run, double share) {
        EXPECT_LT(radius * norm(run.states.back()[1].angular_velocity - spin * heading_at(angle)),
                  share * g * h);
      });
    }
  }
}

TEST(Rolling, StopsABallForGoodOnASlopeThatItCanHold) {
  Scene scene = on_floor(ball(radius, mass, rolling_at(0.01 * heading_at(1))), 30);
  scene.world.gravity += 0.5 * g * length / radius * heading_at(1);
  on_each_solver(scene, {}, [&](const Trajectory& run, double share) {
    EXPECT_LT(norm(run.states.back()[1].velocity), share * g * h);
  });
}

// Each of a trough's two faces bears m g / (2 cos a) and resists the part cos a of a spin across the trough.
// The two couples' parts along that spin add up to the limit on a level floor.
TEST(Rolling, ActsInEachManifoldOfAPair) {
  constexpr double angle = 0.4;
  const double rise = std::tan(angle);
  Scene scene = on_floor(ball(radius, mass, {.angular_velocity = {0, 10, 0}}), 3);
  scene.world.friction = 0;
  scene.bodies[1].start.position.z = radius / std::cos(angle);
  scene.bodies[0].shape = Shape::heightfield;
  scene.bodies[0].heights = {{rise, rise}, {0, 0}, {rise, rise}};
  scene.bodies[0].cell = {2, 1};
  on_each_solver(scene, {}, [&](const Trajectory& run, double share) {
    EXPECT_NEAR(run.states.back()[1].angular_velocity.y, 10 - 3 * h * limit / scene.bodies[1].inertia.y,
                10 * share);
  });
}

// With unequal moments the couple is still opposite to the spin, and not to the momentum.
TEST(Rolling, OpposesTheSpinOfALopsidedBall) {
  Scene scene = on_floor(ball(radius, mass, {.angular_velocity = {0.2, 0.3, 0}}), 1);
  scene.bodies[1].inertia = {0.002, 0.008, 0.007};
  scene.world.friction = 0;
  on_each_solver(scene, {}, [&](const Trajectory& run, double share) {
    const Vec3 spin = run.states.back()[1].angular_velocity;
    EXPECT_LT(norm(couple_in(run.contacts[0]) + limit * h * direction({spin.x, spin.y, 0})),
              100 * share * limit * h);
  });
}

// The balls meet in the middle of the step and stop there, which takes the impulse m v.
TEST(Rolling, IsEqualAndOppositeAtAMeetingAndLeavesTheTwistAlone) {
  const Scene scene =
      scene_of({.gravity = {}, .dt = h, .steps = 1, .friction = 0, .rolling_friction = length},
               {ball(radius, mass, {{-0.105, 0, 0}, {}, {2, 0, 0}}),
                ball(radius, mass, {{0.105, 0, 0}, {}, {-2, 0, 0}, {7, 30, 40}})});
  const Vec3 passed = length * mass * 2 / scene.bodies[0].inertia.x * Vec3{0, 0.6, 0.8};
  on_each_solver(scene, {}, [&](const Trajectory& run, double share) {
    EXPECT_LT(norm(run.states[1][0].angular_velocity - passed), 50 * share);
    EXPECT_LT(norm(run.states[1][1].angular_velocity - (Vec3{7, 30, 40} - passed)), 50 * share);
    EXPECT_LT(norm(couple_in(run.contacts[0]) + scene.bodies[0].inertia.x * passed), share);
  });
}

TEST(Rolling, IsAbsentWithoutFrictionAndNotDeclaredBySoftContact) {
  const Scene scene = on_floor(ball(radius, mass, rolling_at({1, 0, 0})), 2);
  on_each_solver(scene, {.friction = FrictionModel::none}, [](const Trajectory& run, double share) {
    EXPECT_NEAR(run.states.back()[1].angular_velocity.y, 10, share);
  });
  const ContactModel soft{.contact = NormalModel::soft};
  EXPECT_FALSE(make_float_engine(soft)->info().has_feature("rolling_friction"));
  EXPECT_FALSE(make_reference_engine(soft)->info().has_feature("rolling_friction"));
}

// One sweep alone would leave most of the push. The warm start adds them up from step to step.
TEST(Rolling, StartsFromTheLastStepsCouple) {
  Scene scene = on_floor(ball(radius, mass, {}), 100);
  scene.world.gravity.x = 0.5 * g * length / radius;
  const auto creep = [&](bool warm_start) {
    return norm(simulate(scene, {}, {.iterations = 1, .warm_start = warm_start}).states.back()[1].velocity);
  };
  EXPECT_LT(creep(true), creep(false) / 100);
}

// Two of three have rolling friction.
std::vector<Scene> mixed_heaps(int count) {
  std::vector<Scene> scenes;
  for (int i = 0; i < count; ++i) {
    scenes.push_back(Random(i).heap(1 + i % 4));
    scenes.back().world.rolling_friction = 0.02 * (i % 3);
  }
  return scenes;
}

TEST(Rolling, GivesTheSameBitsAloneOnScalarsAndInAMixedBatchOnEveryTarget) {
  const std::vector<Scene> scenes = mixed_heaps(12);
  for (SolverOptions options :
       {SolverOptions{}, SolverOptions{.iterations = 4, .precision = Precision::float64}}) {
    options.simd = "scalar";
    std::vector<Trajectory> alone;
    alone.reserve(scenes.size());
    for (const Scene& scene : scenes) alone.push_back(simulate(scene, {}, options));
    for (const char* simd : {"auto", "sse4", "avx2"}) {
      options.simd = simd;
      std::vector<Outcome> together;
      try {
        together = make_float_engine({}, options)->run_batch(scenes, {.contacts = true});
      } catch (const InputError&) {
        continue;  // this machine lacks the target
      }
      for (std::size_t i = 0; i < scenes.size(); ++i)
        EXPECT_TRUE(same_bits(together[i].trajectory, alone[i])) << simd << ' ' << i;
    }
  }
}

TEST(Rolling, ConvergesOnHeapsAndKeepsItsLimitAfterOneSweep) {
  for (Scene scene : mixed_heaps(24)) {
    scene.world.restitution = 0;  // a bounce with friction need not have a solution
    EXPECT_LT(std::ranges::max(simulate(scene).residuals), 1e-4);
    for (const std::vector<ContactImpulse>& step : simulate(scene, {}, {.iterations = 1}).contacts) {
      for (const ContactImpulse& point : step) {
        const double most = scene.world.rolling_friction * point.normal_impulse;
        ASSERT_LE(norm(point.rolling_impulse), (1 + 1e-6) * most);
        ASSERT_LE(std::abs(dot(point.rolling_impulse, point.normal)), 1e-6 * most);
      }
    }
  }
}

}  // namespace
}  // namespace slipcheck::test::rolling
