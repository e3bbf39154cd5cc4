// The float solver under a time limit.

#include <gtest/gtest.h>

#include "scene/interrupt.hpp"
#include "solver/tests/scenes.hpp"

namespace slipcheck::test {
namespace {

class TimeLimit : public testing::Test {
 protected:
  void TearDown() override { time_limit = no_time_limit; }
};

// The ball in flight takes microseconds, and the first step of the resting one minutes.
TEST_F(TimeLimit, EndsAStepAndSparesTheRestOfItsBatch) {
  const std::array scenes{scene_of({.dt = 0.01, .steps = 1}, {plane(), ball(0.1, 1, {{0, 0, 0.1}})}),
                          scene_of({.dt = 0.01, .steps = 1}, {plane(), ball(0.1, 1, {{0, 0, 5}})})};
  time_limit = 0.5;
  const std::vector<Outcome> outcomes =
      make_float_engine({}, {.iterations = 2'000'000'000})->run_batch(scenes, {});
  EXPECT_EQ(outcomes[0].status, Outcome::Status::error);
  EXPECT_EQ(outcomes[1].status, Outcome::Status::ok);
  EXPECT_EQ(outcomes[1].trajectory.states.size(), 2U);
}

TEST_F(TimeLimit, LeavesNoTraceInTheEngine) {
  Random random(3);
  const Scene next = random.heap(8);
  const Trajectory expected = simulate(next);
  const auto engine = make_float_engine();
  for (int i = 1; i <= 20; ++i) {
    Scene endless = random.heap(12);
    endless.world.steps = 1'000'000;
    time_limit = 0.0005 * i;
    ASSERT_EQ(engine->run(endless, {.every = 100'000}).status, Outcome::Status::error);
    time_limit = no_time_limit;
    ASSERT_TRUE(same_bits(engine->run(next, {.contacts = true}).trajectory, expected));
  }
}

TEST_F(TimeLimit, DoesNotReachASimulation) {
  time_limit = 0;
  EXPECT_NO_THROW(make_float_simulation(case_scene("stack-of-five"))->step());
}

}  // namespace
}  // namespace slipcheck::test
