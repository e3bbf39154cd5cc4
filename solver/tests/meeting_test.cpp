// Continuous detection: impulses only between bodies that really meet, where and when they do.

#include <gtest/gtest.h>

#include <numbers>

#include "solver/tests/scenes.hpp"

namespace slipcheck::test {
namespace {

constexpr std::array solids{Shape::box, Shape::capsule, Shape::sphere};
constexpr ContactModel swept{.detect = Detection::swept};
constexpr Vec3 no_gravity{};

Body made_static(Body body) {
  body.motion = Motion::fixed;
  body.mass = 0;
  body.start = {body.start.position, body.start.orientation};
  return body;
}

Body block(const Vec3& half_extents, const Vec3& position) {
  return made_static(box(half_extents, 0, {position}));
}

Scene turned(Scene scene, const Quat& turn) {
  scene.world.gravity = rotate(turn, scene.world.gravity);
  for (Body& body : scene.bodies) {
    const BodyState& s = body.start;
    body.start = {rotate(turn, s.position), turn * s.orientation, rotate(turn, s.velocity),
                  rotate(turn, s.angular_velocity)};
  }
  return scene;
}

// How far the body reaches above its centre, as it is turned at the start, or however it is turned.
double half_height(const Body& body) {
  const Vec3 up = rotate(inverse(body.start.orientation), {0, 0, 1});
  const Vec3& half = body.half_extents;
  return std::abs(up.x) * half.x + std::abs(up.y) * half.y + std::abs(up.z) * (half.z + body.half_length) +
         body.radius;
}
double circumradius(const Body& body) { return norm(body.half_extents) + body.half_length + body.radius; }

// The most that the body's velocity ever differs from its first.
double deflection(const Trajectory& run, std::size_t body) {
  double most = 0;
  for (const Frame& frame : run.states)
    most = std::max(most, norm(frame[body].velocity - run.states[0][body].velocity));
  return most;
}

// One body passes over another, with a level plane between them all the way.
Scene near_miss(Random& random, Shape below, Shape above) {
  const double dt = 0.01;
  const double travel = 0.02 * std::pow(200.0, random.uniform(0, 1));
  Body lower = random.body(below, {{}, random.orientation()});
  Body upper = random.body(above, {{}, random.orientation(), {travel / dt, 0, 0}});
  const bool tumbles = random.uniform(0, 1) < 0.4;
  const Vec3 spin = random.within(1 / dt);
  upper.start.angular_velocity = tumbles ? spin : Vec3{0, 0, spin.z};
  const int steps = 2 + static_cast<int>(4 / travel);
  const double height = half_height(lower) + (tumbles ? circumradius(upper) : half_height(upper)) + 1e-4;
  upper.start.position = {-2 - random.uniform(0, travel), random.uniform(-0.2, 0.2), height};
  Scene scene =
      scene_of({.gravity = no_gravity, .dt = dt, .steps = steps, .restitution = random.uniform(0, 1)},
               {random.uniform(0, 1) < 0.5 ? made_static(lower) : lower, upper});
  // Even inertia keeps the axis of the spin.
  scene.bodies[1].inertia = upper.mass * Vec3{0.1, 0.1, 0.1};
  return turned(scene, random.orientation());
}

TEST(Meetings, BodiesThatMissKeepTheirVelocities) {
  Random random(1);
  for (const Shape below : solids) {
    for (const Shape above : solids) {
      int ghosts = 0;
      for (int trial = 0; trial < 60; ++trial) {
        const Scene scene = near_miss(random, below, above);
        EXPECT_EQ(deflection(simulate(scene), 1), 0) << pair_name(below, above) << " " << trial;
        ghosts += deflection(simulate(scene, swept), 1) > 0 ? 1 : 0;
      }
      EXPECT_GT(ghosts, 10) << pair_name(below, above) << ": these scenes must tell the models apart";
    }
  }
}

TEST(Meetings, ASpinningCubeClearsTheFloor) {
  const double height = 0.1 * std::numbers::sqrt2 + 1e-4;
  const Scene scene = scene_of({.gravity = no_gravity, .dt = 0.01, .steps = 100},
                               {plane(), box({0.1, 0.1, 0.1}, 1, {{0, 0, height}, {}, {}, {0, 23, 0}})});
  EXPECT_EQ(deflection(simulate(scene), 1), 0);
  EXPECT_GT(deflection(simulate(scene, swept), 1), 0.01);
}

// With the line of flight b from the other centre, the normal makes the angle asin(b / 2R) with it, and the
// struck ball leaves along the normal at (1 + e) / 2 of the speed along that.
TEST(Meetings, AGrazeDeflectsAlongTheNormalAtWhichTheBallsMeet) {
  for (const double speed : {1.0, 30.0, 3000.0}) {
    for (const double offset : {0.05, 0.199, 0.1999}) {
      const Scene scene =
          scene_of({.gravity = no_gravity, .dt = 0.01, .steps = 60, .friction = 0, .restitution = 0.6},
                   {ball(0.1, 1, {}), ball(0.1, 1, {{-0.4037, offset, 0}, {}, {speed, 0, 0}})});
      const Vec3 normal{std::sqrt(1 - offset * offset / 0.04), -offset / 0.2, 0};
      const Vec3 expected = 0.8 * speed * normal.x * normal;
      const Vec3 found = simulate(scene, {}, {.precision = Precision::float64}).states.back()[0].velocity;
      EXPECT_LT(norm(found - expected), 1e-8 * speed) << speed << " " << offset;
    }
  }
}

// The centre runs to and fro over 0.8 m. After 29.5 m from the middle it is at 0.1, going back.
TEST(Meetings, ABallBouncesBetweenWallsSeveralTimesInAStep) {
  const Scene scene =
      scene_of({.gravity = no_gravity, .dt = 0.1, .steps = 10, .friction = 0, .restitution = 1},
               {block({0.01, 1, 1}, {-0.51, 0, 0}), block({0.01, 1, 1}, {0.51, 0, 0}),
                ball(0.1, 1, {{}, {}, {29.5, 0, 0}})});
  const BodyState end = simulate(scene).states.back()[2];
  EXPECT_NEAR(end.position.x, 0.1, 1e-3);
  EXPECT_NEAR(end.velocity.x, -29.5, 1e-3);
}

TEST(Meetings, ABlowPassesAlongARowOfAnyShape) {
  for (const int count : {3, 100}) {
    for (const Body& one : {ball(0.1, 1, {}), box({0.1, 0.1, 0.1}, 1, {}), capsule(0.1, 0.2, 1, {})}) {
      std::vector<Body> row(count, one);
      for (int i = 0; i < count; ++i) row[i].start.position.x = 0.2003 * i;
      row[0].start.velocity.x = 1;
      const Scene scene =
          scene_of({.gravity = no_gravity, .dt = 0.02, .steps = 10, .friction = 0, .restitution = 1}, row);
      const Frame end = simulate(scene).states.back();
      for (int i = 0; i < count; ++i)
        EXPECT_NEAR(end[i].velocity.x, i + 1 == count ? 1 : 0, 1e-3) << name_of(one.shape) << " " << i;
    }
  }
}

TEST(Meetings, NothingPassesThroughAThinWall) {
  Random random(2);
  for (int trial = 0; trial < 600; ++trial) {
    const double dt = 0.01;
    const double speed = 0.2 / dt * std::pow(100.0, random.uniform(0, 1));
    const Vec3 spin = random.uniform(0, 1) * random.within(3 / dt);
    std::vector<Body> bodies{
        block({0.001, 500, 500}, {}),
        random.body(solids.at(trial % 3),
                    {{-4, 0, 0}, random.orientation(), speed * (Vec3{1, 0, 0} + random.within(0.05)), spin})};
    if (trial % 2 == 0)
      bodies.push_back(random.body(solids.at(trial / 3 % 3), {{-1, 0, 0}, random.orientation()}));
    const Scene scene = scene_of({.gravity = no_gravity,
                                  .dt = dt,
                                  .steps = 3 + static_cast<int>(8 / (speed * dt)),
                                  .friction = random.uniform(0, 1),
                                  .restitution = std::max(0.0, random.uniform(-0.5, 1))},
                                 bodies);
    for (const Frame& frame : simulate(scene).states) {
      // A body is at least 0.15 m from its centre to its surface.
      for (std::size_t i = 1; i < frame.size(); ++i) ASSERT_LT(frame[i].position.x, -0.1) << trial;
    }
  }
}

// More bodies than the broad phase lists whole, and the struck ball leaves the room that it had there.
TEST(Meetings, AStruckBallIsStoppedInALargeScene) {
  Scene scene = case_scene("struck-ball-meets-a-wall");
  scene.bodies[2].start.position.x = 2.5;
  for (int i = 0; i < 600; ++i) {
    scene.bodies.push_back(scene.bodies[2]);
    scene.bodies.back().name = std::to_string(i);
    scene.bodies.back().start.position = {0, 20 + 0.2 * i, 0};
  }
  EXPECT_NEAR(simulate(scene).states.back()[2].position.x, 2.85, 1e-3);
}

// Semi-implicit Euler keeps v²/2 + g z - g h v / 2 in flight.
TEST(Meetings, AnElasticBallOnAFixedBallGainsNoEnergy) {
  const double dt = 0.004;
  const Scene scene = scene_of({.dt = dt, .steps = 5000, .friction = 0, .restitution = 1},
                               {made_static(ball(1, 0, {{0, 0, -1}})), ball(0.1, 1, {{0, 0, 1.1}})});
  const auto energy = [&](const BodyState& s) {
    return s.velocity.z * (s.velocity.z - g * dt) / 2 + g * (s.position.z - 0.1);
  };
  const Trajectory run = simulate(scene, {}, {.precision = Precision::float64});
  for (std::size_t i = 1; i < run.states.size(); ++i) {
    const double gain = energy(run.states[i][1]) - energy(run.states[i - 1][1]);
    ASSERT_LT(gain, 1e-9) << i;
    ASSERT_GT(gain, -g * dt * std::abs(run.states[i - 1][1].velocity.z) - g * dt * g * dt - 1e-9) << i;
  }
}

// The ball rattles between the floor and one that is 50 times as heavy, and the first bounce is at the start.
TEST(Meetings, ARattleUnderGravityGainsNoEnergy) {
  const double dt = 0.01;
  const Scene scene = scene_of(
      {.dt = dt, .steps = 1, .friction = 0, .restitution = 1},
      {plane(), ball(0.1, 0.02, {{0, 0, 0.1001}}), ball(0.1, 1, {{0, 0, 0.3001}, {}, {0, 0, -0.5}})});
  const auto energy = [&](const Frame& frame) {
    double sum = 0;
    for (const int i : {1, 2}) {
      const double rise = frame[i].velocity.z;
      sum += scene.bodies[i].mass * (rise * (rise - g * dt) / 2 + g * frame[i].position.z);
    }
    return sum;
  };
  const Trajectory run = simulate(scene, {}, {.precision = Precision::float64});
  EXPECT_GT(run.states[1][2].velocity.z, 0.3);
  EXPECT_LT(energy(run.states[1]), energy(run.states[0]) + 1e-9);
}

// The centre falls 0.08 m to the floor, and rises the other 0.42 m of its way.
TEST(Meetings, WithoutGravityABallTurnsBackAtTheFloor) {
  const Scene scene = scene_of({.gravity = no_gravity, .dt = 0.02, .steps = 5, .restitution = 1},
                               {plane(), ball(0.1, 1, {{0, 0, 0.18}, {}, {0, 0, -5}})});
  EXPECT_NEAR(simulate(scene).states.back()[1].position.z, 0.52, 1e-6);
}

TEST(Meetings, TheReportedImpulsesAddUpToTheChangeOfMomentum) {
  const Scene scene = case_scene("three-balls-in-a-row");
  const Trajectory run = simulate(scene);
  std::vector<double> momenta{1, 0, 0};
  for (const std::vector<ContactImpulse>& step : run.contacts) {
    for (const ContactImpulse& contact : step) {
      momenta[contact.a] -= contact.normal_impulse * contact.normal.x;
      momenta[contact.b] += contact.normal_impulse * contact.normal.x;
    }
  }
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(momenta[i], i == 2 ? 1 : 0, 1e-5);
}

// A frictionless body that starts on the left of two tiles, whose tops are at 0 and at `step`.
Scene over_a_seam(Body body, double speed, double step, double sunk = 0) {
  body.start.position = {-1, 0.1, half_height(body) - sunk};
  body.start.velocity.x = speed;
  const double dt = 0.002;
  return scene_of({.dt = dt, .steps = static_cast<int>(2 / (speed * dt)), .friction = 0},
                  {block({2, 2, 0.5}, {-2, 0, -0.5}), block({2, 2, 0.5}, {2, 0, step - 0.5}), body});
}

TEST(Seams, NothingCatchesOnAFlushTile) {
  Random random(3);
  int caught = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const Quat yaw = rotation({0, 0, trial % 2 == 0 ? 0 : random.uniform(0, 3)});
    Body body = random.body(solids.at(trial % 3), {{}, yaw * rotation({std::numbers::pi / 2, 0, 0})});
    if (trial % 5 == 0) body.start.angular_velocity.z = random.uniform(-20, 20);
    // Every fourth body tumbles, and so sinks its corners.
    if (trial % 4 == 1) body.start = {{}, random.orientation(), {}, random.within(5)};
    const double speed = 0.5 * std::pow(100.0, random.uniform(0, 1));
    const double sunk = trial % 7 == 0 ? 0.003 : 0;
    const Quat turn = trial < 50 ? Quat{} : random.orientation();
    const Scene scene = turned(over_a_seam(body, speed, 0, sunk), turn);
    const auto loss = [&](const ContactModel& model) {
      const Vec3 end = simulate(scene, model).states.back()[2].velocity;
      return std::abs(rotate(inverse(turn), end).x / speed - 1);
    };
    EXPECT_LT(loss({}), 1e-3) << trial;
    caught += loss(swept) > 0.01 ? 1 : 0;
  }
  EXPECT_GT(caught, 30);
}

// The floor and the roof push only across the path. The second step ends `past` the seam.
TEST(Seams, NothingWedgesUnderARoofThatItJustFits) {
  const Quat along = rotation({0, std::numbers::pi / 2, 0}), across = rotation({std::numbers::pi / 2, 0, 0});
  for (Body body : {ball(0.1, 1, {}), box({0.1, 0.1, 0.1}, 1, {}), capsule(0.1, 0.2, 1, {{}, along}),
                    capsule(0.1, 0.2, 1, {{}, across})}) {
    for (const double past : {-1e-4, -3e-6, -3e-7, 0.0, 3e-7, 3e-6}) {
      body.start = {{past - 0.5, 0, 0.1}, body.start.orientation, {25, 0, 0}};
      const Scene scene = scene_of({.dt = 0.01, .steps = 5, .friction = 0},
                                   {block({2, 1, 0.1}, {-2, 0, -0.1}), block({2, 1, 0.1}, {2, 0, -0.1}),
                                    block({4, 1, 0.1}, {0, 0, 0.3}), body});
      for (const Quat& turn : {Quat{}, rotation({0.4, -0.7, 1.1})})
        EXPECT_LT(deflection(simulate(turned(scene, turn)), 3), 1e-3) << name_of(body.shape) << " " << past;
    }
  }
}

TEST(Seams, NothingCatchesOnAStepDown) {
  for (const double step : {-1e-6, -1e-4, -1e-3, -1e-2}) {
    for (const Body& body : {box({0.2, 0.2, 0.1}, 1, {}), ball(0.1, 1, {})}) {
      // The edge that it leaves can only push it on.
      EXPECT_GT(simulate(over_a_seam(body, 1, step)).states.back()[2].velocity.x, 0.999) << step;
    }
  }
}

TEST(Seams, ARealEdgeStopsABox) {
  for (const double step : {3e-4, 1e-3, 1e-2}) {
    const Trajectory run = simulate(over_a_seam(box({0.3, 0.3, 0.1}, 1, {}), 0.5, step));
    EXPECT_LT(run.states.back()[2].position.x, -0.299) << step;
  }
}

// When the front box leaves a tile, the rear one has the next tile behind two planes.
// The two in the middle come to lie on each other's faces at a slight angle. Each has a box behind it within
// the speculative distance, as a tile has at a seam.
TEST(Seams, TiltedBoxesInAColumnStillHoldEachOther) {
  constexpr double half = 0.005;
  const auto cube = [](double mass, double height, double speed, double spin = 0) {
    return box({half, half, half}, mass, {{0, 0, height}, {}, {0, 0, speed}, {0, spin, 0}});
  };
  const Frame last =
      simulate(scene_of({.gravity = {0, 0, -1}, .dt = 0.0002, .steps = 10, .friction = 2},
                        {cube(1e-3, 0, 0.2), cube(1e-4, 0.01, 0), cube(1e-4, 0.02, 0),
                         cube(1e-3, 0.03, -0.08), cube(1e-4, 0.0401, -0.18, 4), cube(1e-4, 0.06, 0)}))
          .states.back();
  // Their centres are a whole width apart at least, less the slop.
  EXPECT_GT(norm(last[4].position - last[3].position), 1.99 * half);
}

TEST(Seams, ATrainOfBoxesCrossesLooseTiles) {
  std::vector<Body> bodies{plane()};
  for (int i = 0; i < 4; ++i) bodies.push_back(box({0.3, 1, 0.1}, 50, {{0.6 * i, 0, 0.1}}));
  for (int i = 0; i < 3; ++i)
    bodies.push_back(box({0.1, 0.1, 0.1}, 1, {{0.2 * (i - 1), 0, 0.3}, {}, {0.1, 0, 0}}));
  const Frame end = simulate(scene_of({.dt = 0.0005, .steps = 9000, .friction = 0}, bodies)).states.back();
  for (std::size_t i = 5; i < end.size(); ++i) EXPECT_NEAR(end[i].velocity.x, 0.1, 1e-4);
}

TEST(Seams, FixedTilesAreSmoothUnderAnyNumberOfBodies) {
  std::vector<Body> bodies{block({2, 200, 0.5}, {-2, 0, -0.5}), block({2, 200, 0.5}, {2, 0, -0.5})};
  for (int i = 0; i < 1100; ++i)
    bodies.push_back(box({0.1, 0.1, 0.1}, 1, {{-0.1102, 0.21 * i - 110, 0.1}, {}, {0.5, 0, 0}}));
  const Frame end = simulate(scene_of({.dt = 0.004, .steps = 10, .friction = 0}, bodies)).states.back();
  for (std::size_t i = 2; i < end.size(); ++i) ASSERT_NEAR(end[i].velocity.x, 0.5, 1e-4) << i;
}

}  // namespace
}  // namespace slipcheck::test
