// `iterations=auto` on scenes in which a small error of velocity hides a large one of the impulses.

#include <gtest/gtest.h>

#include "solver/tests/scenes.hpp"

namespace slipcheck::test {
namespace {

// A body between two pads, which press on it and between them carry its weight.
struct Pinch {
  Shape shape = Shape::box;
  double size = 0.015;  // m: half the body's width
  double mass = 0.05;
  double pad_mass = 0.05;
  double pad_inertia = 1000;
  double friction = 0.3;
  double grip = 2;  // what friction can hold, 2 μ N, over the weight
  double dt = 0.002;
  int steps = 600;
  Quat turn;  // of the whole scene
  Vec3 velocity;
};

Scene pinch_scene(const Pinch& p) {
  const auto at = [&](double x) { return BodyState{rotate(p.turn, {x, 0, 0}), p.turn, p.velocity}; };
  const Vec3 pad = p.size / 3 * Vec3{1, 2, 2};
  Scene scene =
      scene_of({.gravity = {}, .dt = p.dt, .steps = p.steps, .friction = p.friction},
               {p.shape == Shape::box ? box({p.size, p.size, p.size}, p.mass, at(0))
                                      : capsule(p.size, p.size / 2, p.mass, at(0)),
                box(pad, p.pad_mass, at(-p.size - pad.x)), box(pad, p.pad_mass, at(p.size + pad.x))});
  const double weight = p.mass * g;
  const double press = p.grip * weight / (2 * p.friction);
  const auto push = [&](int body, const Vec3& force) {
    scene.loads.push_back({.body = body, .force = rotate(p.turn, force), .to_step = p.steps});
  };
  push(0, {0, 0, -weight});
  push(1, {press, 0, weight / 2});
  push(2, {-press, 0, weight / 2});
  scene.bodies[1].inertia = scene.bodies[2].inertia = {p.pad_inertia, p.pad_inertia, p.pad_inertia};
  return scene;
}

// How far the pinched body has moved against a pad.
double slip_in(const Trajectory& run) {
  const auto offset = [](const Frame& frame) { return frame[0].position - frame[1].position; };
  return norm(offset(run.states.back()) - offset(run.states.front()));
}

double furthest_move(const Trajectory& run) {
  double furthest = 0;
  for (std::size_t i = 0; i < run.states[0].size(); ++i)
    furthest = std::max(furthest, norm(run.states.back()[i].position - run.states[0][i].position));
  return furthest;
}

constexpr std::array precisions{Precision::float32, Precision::float64};

// With a grip above one nothing moves. Rounding the positions in every step may add up to an ε a step.
void expect_held(const Pinch& pinch) {
  const double reach = 2 * pinch.size + norm(pinch.velocity) * pinch.dt * pinch.steps;
  for (const Precision precision : precisions) {
    const Trajectory run = simulate(pinch_scene(pinch), {}, {.precision = precision});
    EXPECT_LT(slip_in(run), reach * pinch.steps * std::numeric_limits<float>::epsilon());
    EXPECT_LT(std::ranges::max(run.residuals), 1e-4);
  }
}

TEST(Pinch, HoldsAtEveryInertiaOfThePads) {
  for (int power = 0; power <= 12; ++power) {
    SCOPED_TRACE(power);
    expect_held({.pad_inertia = std::pow(10.0, power), .steps = 1500});
  }
}

TEST(Pinch, HoldsAtAnyMassGripStepTiltAndSpeed) {
  Random random(1);
  const auto spread = [&](double low, double high) {
    return low * std::pow(high / low, random.uniform(0, 1));
  };
  for (int i = 0; i < 24; ++i) {
    SCOPED_TRACE(i);
    Pinch p{.shape = i % 6 == 5 ? Shape::capsule : Shape::box,
            .size = spread(0.01, 0.3),
            .mass = spread(0.01, 100),
            .friction = random.uniform(0.2, 1),
            .grip = spread(1.2, 20),
            .dt = spread(0.0005, 0.016)};
    p.pad_mass = p.mass * spread(0.1, 1000);
    // Loads of fixed direction turn the three bodies over, at a rate of at most √(2 N size / I). This keeps
    // the growth over the run below e.
    const double press = p.grip * p.mass * g / (2 * p.friction);
    p.pad_inertia = 2 * press * p.size * std::pow(p.dt * p.steps, 2) * spread(1, 1e6);
    // A capsule is free to roll out, so the rounding of tilted loads would move it.
    if (p.shape == Shape::box && i % 4 != 0) p.turn = random.orientation();
    if (i % 3 == 0) p.velocity = random.within(10 * p.size);
    expect_held(p);
  }
}

// The body falls at (W - 2 μ N) / m and the pads rise at (W - 2 μ N) / 2 M. After n steps of semi-implicit
// Euler, a steady acceleration a has covered a h² n (n + 1) / 2.
TEST(Pinch, SlipsAtTheCoulombRateIfTooWeak) {
  const Pinch p{.grip = 0.9, .steps = 30};
  const double acceleration = (1 - p.grip) * p.mass * g * (1 / p.mass + 1 / (2 * p.pad_mass));
  const double expected = acceleration * p.dt * p.dt * p.steps * (p.steps + 1) / 2;
  for (const Precision precision : precisions)
    EXPECT_NEAR(slip_in(simulate(pinch_scene(p), {}, {.precision = precision})), expected, 1e-4 * expected);
}

// The pads feel where the load acts, so their spin shows what the velocities of the contacts hide. A load
// that is 1 % of a pad's width off would give them 0.01 N width t / I.
TEST(Pinch, PutsTheLoadWhereTheReferenceDoes) {
  const Pinch p{.steps = 20};
  const Scene scene = pinch_scene(p);
  const Outcome exact = make_reference_engine()->run(scene, {});
  ASSERT_EQ(exact.status, Outcome::Status::ok);
  const Frame end = simulate(scene).states.back();
  const double press = scene.loads[1].force.x;
  const double allowed = 0.01 * press * 2 * scene.bodies[1].half_extents.z * p.dt * p.steps / p.pad_inertia;
  for (const int pad : {1, 2})
    EXPECT_LT(norm(end[pad].angular_velocity - exact.trajectory.states.back()[pad].angular_velocity),
              allowed);
}

TEST(Pinch, HasTheSameBitsOnEveryTargetAndInABatch) {
  Random random(2);
  const std::array scenes{pinch_scene({.steps = 50}), random.heap(5),
                          pinch_scene({.grip = 500, .steps = 40, .turn = random.orientation()})};
  const std::vector<Outcome> together = make_float_engine()->run_batch(scenes, {.contacts = true});
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    EXPECT_TRUE(same_bits(together[i].trajectory, simulate(scenes[i], {}, {.simd = "scalar"})));
    EXPECT_TRUE(same_bits(together[i].trajectory, simulate(scenes[i], {}, {.threads = 2})));
  }
}

void expect_at_rest(const Scene& scene) {
  for (const Precision precision : precisions) {
    const Trajectory run = simulate(scene, {}, {.precision = precision});
    EXPECT_LT(furthest_move(run), 1e-5);
    EXPECT_LT(std::ranges::max(run.residuals), 1e-4);
  }
}

// Each of the plate's faces passes on 0.4 of the block's weight, and can hold 0.5.
TEST(Rest, OfAPlateThatIsPulledFromUnderAGuidedBlock) {
  for (const double mass : {1.0, 1e2, 1e4}) {
    SCOPED_TRACE(mass);
    Scene scene = scene_of(
        {.dt = 0.005, .steps = 2000, .friction = 0.5},
        {plane(), box({0.1, 0.1, 0.02}, 0.01, {{0, 0, 0.02}}), box({0.1, 0.1, 0.05}, mass, {{0, 0, 0.09}})});
    scene.bodies[2].inertia = 100 * mass * Vec3{1, 1, 1};
    scene.loads = {{.body = 1, .force = {0.8 * mass * g, 0, 0}, .to_step = 2000},
                   {.body = 2, .force = {-0.4 * mass * g, 0, 0}, .to_step = 2000}};
    expect_at_rest(scene);
  }
}

// The slope of 0.2 is within the friction of 0.5, and the two loads cancel.
TEST(Rest, OfTwoCubesThatAreSqueezedTogetherOnASlope) {
  for (const double force : {3e3, 1e4, 1e5}) {
    SCOPED_TRACE(force);
    const Vec3 half{0.125, 0.125, 0.125};
    Scene scene = scene_of({.gravity = {0.2 * g, 0, -g}, .dt = 0.005, .steps = 2000, .friction = 0.5},
                           {plane(), box(half, 1, {{0, -0.125, 0.125}}), box(half, 1, {{0, 0.125, 0.125}})});
    scene.loads = {{.body = 1, .force = {0, force, 0}, .to_step = 2000},
                   {.body = 2, .force = {0, -force, 0}, .to_step = 2000}};
    expect_at_rest(scene);
  }
}

TEST(Rest, OfABallInANarrowWedge) {
  for (const double half_angle : {0.2, 0.02, 0.002}) {
    SCOPED_TRACE(half_angle);
    Scene scene =
        scene_of({.dt = 0.005, .steps = 2000, .friction = 0.3}, {plane(), plane(), ball(0.1, 1, {})});
    for (const int wall : {0, 1}) {
      const Quat tilt = rotation({0, (wall == 0 ? 1 : -1) * (M_PI / 2 - half_angle), 0});
      scene.bodies[wall].start = {rotate(tilt, {0, 0, -0.1}), tilt};
    }
    expect_at_rest(scene);
  }
}

}  // namespace
}  // namespace slipcheck::test
