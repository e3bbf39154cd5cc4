// What holds for every model and scene: the same bits, exact limits, convergence, and no allocation.

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>

#include "slipcheck/error.hpp"
#include "solver/tests/scenes.hpp"

namespace {

std::atomic<long> allocations;

void* counted(std::size_t size, std::size_t alignment) {
  ++allocations;
  return std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
}

}  // namespace

void* operator new(std::size_t size) { return counted(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return operator new(size); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return counted(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(block);
}

namespace slipcheck::test {
namespace {

std::vector<Scene> small_heaps(int count) {
  std::vector<Scene> scenes;
  scenes.reserve(count);
  for (int i = 0; i < count; ++i) scenes.push_back(Random(i).heap(1 + i % 4));
  return scenes;
}

bool is_available(const char* simd) {
  try {
    return make_float_engine({}, {.simd = simd}) != nullptr;
  } catch (const InputError&) {
    return false;
  }
}

TEST(SameBits, AloneOnScalarsAndBatchedOnEveryTarget) {
  const std::vector<Scene> scenes = small_heaps(20);
  for (const ContactModel& model : every_model()) {
    for (SolverOptions options :
         {SolverOptions{}, SolverOptions{.iterations = 4, .precision = Precision::float64}}) {
      options.simd = "scalar";
      std::vector<Trajectory> alone;
      alone.reserve(scenes.size());
      for (const Scene& scene : scenes) alone.push_back(simulate(scene, model, options));
      for (const char* simd : {"auto", "sse4", "avx2"}) {
        if (!is_available(simd)) continue;
        options.simd = simd;
        const std::vector<Outcome> together =
            make_float_engine(model, options)->run_batch(scenes, {.contacts = true});
        for (std::size_t i = 0; i < scenes.size(); ++i)
          EXPECT_TRUE(same_bits(together[i].trajectory, alone[i])) << simd << ' ' << i;
      }
    }
  }
}

TEST(SameBits, OnAnyNumberOfThreads) {
  Scene scene = Random(1).heap(1200, 20);
  for (const int iterations : {6, 0}) {
    scene.world.steps = iterations == 0 ? 1 : 10;
    const Trajectory serial = simulate(scene, {}, {.iterations = iterations});
    EXPECT_GT(serial.contacts.back().size(), 2000U);
    EXPECT_TRUE(same_bits(simulate(scene, {}, {.iterations = iterations, .threads = 2}), serial));
  }
}

TEST(SameBits, WhateverTheEngineRanBefore) {
  const auto engine = make_float_engine();
  Scene overflowing = Random(0).heap(30, 2);
  overflowing.bodies[1].start.velocity = {1e30, -1e30, -1e30};
  overflowing.world.steps = 3;
  for (const Scene& scene : small_heaps(4)) {
    const std::array both{overflowing, scene};
    EXPECT_TRUE(same_bits(engine->run_batch(both, {.contacts = true})[1].trajectory, simulate(scene)));
    engine->run(overflowing, {});
  }
}

TEST(Precision, EveryStateIsAFloat) {
  const Trajectory run = simulate(Random(1).heap(3));
  for (const Frame& frame : run.states) {
    for (const BodyState& state : frame) {
      for (const double x : std::bit_cast<std::array<double, 13>>(state)) {
        const volatile auto single = static_cast<float>(x);
        ASSERT_EQ(single, x);
      }
    }
  }
}

TEST(Range, TheUnitOfMassChangesNoBit) {
  const Scene scene = Random(6).heap(4);
  for (const int exponent : {-80, 80}) {
    Scene scaled = scene;
    for (Body& body : scaled.bodies) {
      body.mass = std::ldexp(body.mass, exponent);
      body.inertia = std::ldexp(1.0, exponent) * body.inertia;
    }
    const Trajectory found = simulate(scaled, {}, {.iterations = 10});
    const Trajectory plain = simulate(scene, {}, {.iterations = 10});
    EXPECT_EQ(found.states, plain.states);
    EXPECT_EQ(found.contacts.back().at(0).normal_impulse,
              std::ldexp(plain.contacts.back().at(0).normal_impulse, exponent));
  }
}

TEST(Range, AnInvalidOrOverflowingSceneIsDeclined) {
  Scene scene = scene_of({.gravity = {0, 0, 1e30}, .dt = 1e10, .steps = 2}, {ball(1, 1, {})});
  EXPECT_EQ(make_float_engine()->run(scene, {}).status, Outcome::Status::unsupported);
  EXPECT_EQ(make_float_engine({}, {.precision = Precision::float64})->run(scene, {}).status,
            Outcome::Status::ok);
  scene.loads = {{.body = 7, .to_step = 1}};
  EXPECT_NE(make_float_engine()->run(scene, {}).reason.find("not a valid scene"), std::string::npos);
}

TEST(Sampling, KeepsEveryNthFrameAndTheLast) {
  Scene scene = Random(3).heap(3);
  scene.world.steps = 25;
  const Trajectory full = simulate(scene);
  const Trajectory sampled = make_float_engine()->run(scene, {.every = 10, .contacts = true}).trajectory;
  EXPECT_EQ(sampled.states, (std::vector{full.states[0], full.states[10], full.states[20], full.states[25]}));
  ASSERT_EQ(sampled.residuals.size(), 3U);
  EXPECT_EQ(sampled.residuals[1], *std::max_element(&full.residuals[10], &full.residuals[20]));
  EXPECT_EQ(sampled.contacts.at(2).back(), full.contacts[24].back());
}

TEST(Unconverged, ImpulsesStayWithinTheirLimitsAndExplainTheMotion) {
  for (const Scene& scene : small_heaps(40)) {
    const Trajectory run = simulate(scene, {}, {.iterations = 1});
    for (std::size_t step = 0; step < run.contacts.size(); ++step) {
      std::vector<Vec3> impulse(scene.bodies.size());
      double total = 0;
      for (const ContactImpulse& point : run.contacts[step]) {
        ASSERT_GE(point.normal_impulse, 0);
        ASSERT_LE(norm(point.friction_impulse), (1 + 1e-6) * scene.world.friction * point.normal_impulse);
        ASSERT_LE(std::abs(point.twist_impulse),
                  (1 + 1e-6) * scene.world.spinning_friction * point.normal_impulse);
        impulse[point.b] += point.normal_impulse * point.normal + point.friction_impulse;
        impulse[point.a] -= point.normal_impulse * point.normal + point.friction_impulse;
        total += point.normal_impulse;
      }
      for (std::size_t i = 1; i < scene.bodies.size(); ++i) {
        const Vec3 change = run.states[step + 1][i].velocity - run.states[step][i].velocity -
                            scene.world.dt * scene.world.gravity;
        ASSERT_LT(norm(change - impulse[i] / scene.bodies[i].mass),
                  1e-5 * (1 + total / scene.bodies[i].mass));
      }
    }
  }
}

TEST(Auto, ConvergesOnHeapsUnderEveryModel) {
  for (const ContactModel& model : every_model()) {
    for (Scene scene : small_heaps(24)) {
      scene.world.restitution = 0;  // a bounce with friction need not have a solution
      EXPECT_LT(std::ranges::max(simulate(scene, model).residuals), 1e-4);
    }
  }
}

TEST(Auto, HoldsAStackThatSweepsLetSink) {
  const Scene scene = scene_of(
      {.dt = 0.01, .steps = 100},
      {plane(), box({0.1, 0.1, 0.1}, 0.01, {{0, 0, 0.1}}), box({0.1, 0.1, 0.1}, 1e4, {{0.03, 0, 0.3}})});
  EXPECT_NEAR(simulate(scene).states.back()[2].position.z, 0.3, 1e-6);
  const Trajectory swept = simulate(scene, {}, {.iterations = 100});
  EXPECT_LT(swept.states.back()[2].position.z, 0.29);
  EXPECT_GT(swept.residuals.front(), 0.1);
}

TEST(Auto, JamsABallInAWedgeThatGripsAndSaysSo) {
  // Walls 10 degrees off the vertical. Leaving means slipping upwards, and then friction outweighs their
  // push.
  const double tilt = 80 * M_PI / 180;
  const Scene scene =
      scene_of({.gravity = {}, .dt = 0.01, .steps = 1, .friction = 1, .restitution = 0.8},
               {plane(rotation({0, tilt, 0})), plane(rotation({0, -tilt, 0})),
                ball(0.1, 1, {.position = {0, 0, 0.1 / std::cos(tilt)}, .velocity = {0, 0, -1}})});
  const Trajectory run = simulate(scene);
  EXPECT_LT(norm(run.states[1][2].velocity), 1e-3);
  EXPECT_GT(run.residuals[0], 0.01);
}

TEST(Auto, StaysFiniteWhenABodyIsCrushed) {
  Body press = box({1, 1, 0.1}, 0, {.position = {0, 0, 0.3}, .velocity = {0, 0, -1}});
  press.motion = Motion::kinematic;
  const Trajectory run =
      simulate(scene_of({.dt = 0.01, .steps = 30}, {plane(), press, box({0.1, 0.1, 0.1}, 1, {{0, 0, 0.1}})}));
  for (const Frame& frame : run.states) EXPECT_LT(norm(frame[2].velocity), 10);
}

TEST(Colouring, CopesWithMoreContactsOnABodyThanItHasBits) {
  std::vector<Body> bodies{plane(), box({2, 2, 0.1}, 500, {{0, 0, 0.1}})};
  for (int row = 0; row < 10; ++row) {
    for (int column = 0; column < 10; ++column)
      bodies.push_back(ball(0.1, 1, {{0.3 * row - 1.35, 0.3 * column - 1.35, 0.3}}));
  }
  const Trajectory run = simulate(scene_of({.dt = 0.01, .steps = 5}, bodies));
  for (const BodyState& state : run.states.back()) {
    EXPECT_LT(norm(state.velocity), 1e-5);
  }
}

TEST(Allocation, NoneInASteadyStep) {
  Scene lattice = Random(2).heap(200, 10);
  lattice.world.restitution = 0;
  for (const auto& [scene, iterations] :
       {std::pair(case_scene("stack-mass-ratio-10000"), 0), std::pair(lattice, 10)}) {
    const auto simulation = make_float_simulation(scene, {}, {.iterations = iterations});
    for (int i = 0; i < 300; ++i) simulation->step();
    const long before = allocations;
    for (int i = 0; i < 50; ++i) simulation->step();
    EXPECT_EQ(allocations, before);
    EXPECT_GT(before, 0);
  }
}

}  // namespace
}  // namespace slipcheck::test
