// Continuous detection against closed forms: seams, near misses, and meetings within a step.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "reference/collision/hull.hpp"
#include "reference/tests/scenes.hpp"

namespace slipcheck::reference::meetings {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double rounding = 1e-11;  // m or m/s: of poses in double, divided by the step
constexpr double slop = 1e-4;       // of a body of size 0.1 m

Frame last_frame(const Scene& scene, const ContactModel& model = {}) {
  Stepper stepper(scene, model);
  for (int step = 0; step < scene.world.steps; ++step) EXPECT_LE(stepper.step(), certificate_limit);
  return stepper.states();
}

Body with_motion(Body body, Motion motion) {
  body.motion = motion;
  return body;
}

Body fixed_box(const Vec3& half_extents, const Vec3& position) {
  return with_motion(box(half_extents, {position}), Motion::fixed);
}

Scene frictionless(std::vector<Body> bodies, int steps = 1) {
  Scene scene = scene_of(std::move(bodies), steps);
  scene.world.friction = 0;
  return scene;
}

Scene in_space(std::vector<Body> bodies, double restitution, int steps = 1) {
  Scene scene = frictionless(std::move(bodies), steps);
  scene.world.gravity = {};
  scene.world.restitution = restitution;
  return scene;
}

// The last frame of the same scene seen from a tilted frame, turned back.
Frame last_frame_tilted(Scene scene) {
  const Quat tilt = rotation({0.4, -0.7, 1.1});
  const auto turn = [](const Quat& by, BodyState& state) {
    state = {rotate(by, state.position), by * state.orientation, rotate(by, state.velocity),
             rotate(by, state.angular_velocity)};
  };
  scene.world.gravity = rotate(tilt, scene.world.gravity);
  for (Body& body : scene.bodies) turn(tilt, body.start);
  Frame frame = last_frame(scene);
  for (BodyState& state : frame) turn(inverse(tilt), state);
  return frame;
}

// Each reaches 0.1 m above and below its centre, however it spins about z.
std::vector<Body> flat_shapes(const BodyState& start) {
  BodyState lying = start;
  lying.orientation = start.orientation * rotation({0, pi / 2, 0});
  return {ball(0.1, start), box({0.1, 0.12, 0.1}, start), capsule(0.1, 0.15, lying)};
}

// Four tiles meet at the origin. Those at x > 0 lie `drop` lower and `gap` away.
std::vector<Body> tiles(double drop, double gap) {
  std::vector<Body> bodies;
  for (const double y : {-1, 1}) {
    bodies.push_back(fixed_box({1, 1, 0.5}, {-1, y, -0.5}));
    bodies.push_back(fixed_box({1, 1, 0.5}, {1 + gap, y, -0.5 - drop}));
  }
  return bodies;
}

TEST(Distance, IsTrueBetweenAnyFeatures) {
  const auto gap = [](const Body& a, const Body& b) {
    return distance_between(hull_of(make_solid(a, a.start), {}), hull_of(make_solid(b, b.start), {})).gap;
  };
  const Body cube = box({1, 1, 1}, {});
  EXPECT_NEAR(gap(cube, box({1, 1, 1}, {{3, 4, 4}})), 3, rounding);         // corners
  EXPECT_NEAR(gap(cube, box({1, 1, 1}, {{5, 6, 0.5}})), 5, rounding);       // parallel edges
  EXPECT_NEAR(gap(cube, box({1, 1, 1}, {{1.7, 0.5, 0}})), -0.3, rounding);  // in overlap
  EXPECT_NEAR(gap(cube, ball(0.5, {{4, 5, 0}})), 4.5, rounding);
  EXPECT_NEAR(gap(cube, capsule(0.5, 9, {{2, 0, 2}, rotation({0, -pi / 4, 0})})), std::sqrt(2) - 0.5,
              rounding);
  EXPECT_NEAR(gap(capsule(0.5, 2, {}), capsule(0.25, 2, {{0, 3, 1}, rotation({0, 1, 0})})), 2.25, rounding);
  EXPECT_NEAR(gap(box({1, 1, 1}, {{0, 0, 2}, rotation({pi / 4, 0, 0})}), floor_plane()), 2 - std::sqrt(2),
              rounding);
}

TEST(Seam, NoShapeLosesSpeedOnIt) {
  struct Joint {
    double sunk, drop, gap;
  };
  for (const Joint& joint : {Joint{0, 0, 0}, Joint{0.9 * slop, 0, 0}, Joint{5 * slop, 0, 0},
                             Joint{0, 0, 0.002}, Joint{0.9 * slop, 0.5 * slop, 0}}) {
    for (const double spin : {0, 3}) {
      // One step ends with the centre over the gap.
      for (const Body& body : flat_shapes({{-0.299, 0.03, 0.1 - joint.sunk}, {}, {4, 0, 0}, {0, 0, spin}})) {
        std::vector<Body> bodies = tiles(joint.drop, joint.gap);
        bodies.push_back(body);
        const BodyState end = last_frame_tilted(frictionless(bodies, 30)).back();
        // A body that tips down the step leans by at most drop / size, and so does the normal that carries
        // it.
        const double lean = joint.drop / 0.1;
        EXPECT_NEAR(end.velocity.x, 4, rounding + lean * 9.81 * 0.15) << name_of(body.shape) << joint.sunk;
        EXPECT_NEAR(end.position.z, 0.1, 2 * slop) << name_of(body.shape) << joint.sunk;
      }
    }
  }
}

// The floor and the roof push only across the path. The first step ends `past` the seam.
TEST(Seam, NoShapeWedgesUnderARoofThatItJustFits) {
  for (const double past : {-1e-6, -1e-14, -1e-16, 0.0, 1e-16, 1e-14}) {
    for (const Body& body : flat_shapes({{past - 0.02, 0.5, 0.1}, {}, {4, 0, 0}})) {
      std::vector<Body> bodies = tiles(0, 0);
      bodies.push_back(fixed_box({2, 2, 0.1}, {0, 0, 0.3}));
      bodies.push_back(body);
      const Scene scene = frictionless(bodies, 3);
      EXPECT_NEAR(last_frame(scene).back().velocity.x, 4, rounding) << name_of(body.shape) << " " << past;
      EXPECT_NEAR(last_frame_tilted(scene).back().velocity.x, 4, rounding)
          << name_of(body.shape) << " " << past;
    }
  }
}

TEST(Seam, ADynamicTileIsNotPushed) {
  for (const Body& body : flat_shapes({{-0.3, 0, 0.1 - 0.9 * slop}, {}, {4, 0, 0}})) {
    const Body near = box({1, 1, 0.5}, {{-1, 0, 0.5}}), far = box({1, 1, 0.5}, {{1, 0, 0.5}});
    for (const Motion motion : {Motion::dynamic, Motion::fixed}) {
      Scene scene = frictionless({floor_plane(), near, with_motion(far, motion), body}, 30);
      scene.bodies[3].start.position.z += 1;
      const Frame end = last_frame(scene);
      EXPECT_NEAR(end[3].velocity.x, 4, rounding) << name_of(body.shape);
      EXPECT_NEAR(norm(end[2].velocity), 0, rounding) << name_of(body.shape);
    }
  }
}

TEST(Seam, OneBoxPushesAnotherAcrossIt) {
  std::vector<Body> bodies = tiles(0, 0);
  for (const double x : {-0.1, 0.1}) bodies.push_back(box({0.1, 0.1, 0.1}, {{x, 0.5, 0.1 - 0.9 * slop}}));
  bodies[4].start.velocity.x = 1;
  const Frame end = last_frame(frictionless(bodies, 5));
  for (const int body : {4, 5}) EXPECT_NEAR(end[body].velocity.x, 0.5, rounding);
}

TEST(Seam, SweptDetectionCatchesOnIt) {
  std::vector<Body> bodies = tiles(0, 0);
  bodies.push_back(box({0.1, 0.1, 0.1}, {{-0.101, 0.5, 0.1}, {}, {1, 0, 0}}));
  EXPECT_LT(last_frame(frictionless(bodies), {.detect = Detection::swept}).back().velocity.x, 0.9);
}

// The normal at the edge of a step of height s has the sine (r - s) / r. A ball loses its speed along that.
TEST(Seam, ARealEdgeStillDeflects) {
  Scene scene = in_space(tiles(-0.02, 0), 0);
  scene.bodies.push_back(ball(0.1, {{-0.07, 0.5, 0.1}, {}, {4, 0, 0}}));
  EXPECT_NEAR(norm(last_frame_tilted(scene).back().velocity - 4 * 0.8 * Vec3{0.8, 0, 0.6}), 0, rounding);
}

TEST(NearMiss, NoPairOfShapesIsDeflected) {
  for (const Body& post : flat_shapes({{}, rotation({0, 0, 0.5})})) {
    for (const Body& body : flat_shapes({{-0.45, 0.02, 0.2 + slop}, {}, {60, 0, 0}, {0, 0, 70}})) {
      const Frame end = last_frame_tilted(in_space({post, body}, 0.5, 3));
      EXPECT_EQ(norm(end[0].velocity), 0) << pair_name(post.shape, body.shape);
      EXPECT_NEAR(end[1].position.x, 0.45, rounding) << pair_name(post.shape, body.shape);
    }
  }
}

// The balls meet with the centre at 0.2 n, after 0.2 (1 - cos) of the step's 0.25 m.
TEST(Meeting, AGrazeDeflectsByItsAngle) {
  for (const double sine : {0.6, 0.999}) {
    const Vec3 normal{-std::sqrt(1 - sine * sine), sine, 0};
    const Vec3 velocity{50, 0, 0};
    const Body post = with_motion(ball(0.1, {}), Motion::fixed);
    const BodyState end =
        last_frame(in_space({post, ball(0.1, {{-0.2, 0.2 * sine, 0}, {}, velocity})}, 0.5))[1];
    const Vec3 after = velocity - 1.5 * dot(velocity, normal) * normal;
    EXPECT_NEAR(norm(end.velocity - after), 0, rounding);
    EXPECT_NEAR(norm(end.position - 0.2 * normal - (0.005 - 0.2 * (1 + normal.x) / 50) * after), 0, rounding);
  }
}

// Two slabs lean by a degree, one about x and the other about y, so their long edges cross at right angles.
TEST(Meeting, EdgesThatCrossPushAcrossBoth) {
  const Quat about_x = rotation({0.017, 0, 0}), about_y = rotation({0, 0.017, 0});
  const Vec3 half{0.2, 0.2, 0.1};
  const Body lower = with_motion(box(half, {rotate(about_x, {0, -0.2, -0.1}), about_x}), Motion::fixed);
  const Body upper = box(half, {rotate(about_y, {-0.2, 0, 0.1}) + Vec3{0, 0, 0.002}, about_y, {0, 0, -1}});
  const Vec3 velocity = last_frame_tilted(in_space({lower, upper}, 0.5))[1].velocity;
  EXPECT_GT(velocity.z, -0.9);
  EXPECT_NEAR(std::hypot(velocity.x, velocity.y), 0, rounding);
}

// The blow travels 5 mm in the step, of which the gaps take 1 mm each.
TEST(Meeting, ImpactsComeInTurnAndAreAllReported) {
  const Scene scene =
      in_space({ball(0.1, {{-0.201, 0, 0}, {}, {1, 0, 0}}), ball(0.1, {}), ball(0.1, {{0.201, 0, 0}})}, 1);
  Stepper stepper(scene, {});
  std::vector<ContactImpulse> contacts;
  EXPECT_LE(stepper.step(&contacts), certificate_goal);
  const Frame end = stepper.states();
  EXPECT_NEAR(end[0].position.x, -0.2, rounding);
  EXPECT_NEAR(end[1].position.x, 0.001, rounding);
  EXPECT_NEAR(end[2].position.x, 0.204, rounding);
  ASSERT_EQ(contacts.size(), 2U);
  for (const ContactImpulse& contact : contacts) EXPECT_NEAR(contact.normal_impulse, 1, rounding);
}

TEST(Meeting, AStruckBodyStopsAtAThinWall) {
  for (const Body& body : flat_shapes({})) {
    const Body wall = fixed_box({5, 5, 0.001}, {0, 0, 0.151});
    const Frame end =
        last_frame_tilted(in_space({wall, body, ball(0.1, {{0, 0, -0.5}, {}, {0, 0, 400}})}, 0));
    EXPECT_NEAR(end[1].position.z, 0.05, rounding) << name_of(body.shape);
    EXPECT_NEAR(end[2].position.z, -0.15, rounding) << name_of(body.shape);
  }
}

TEST(Meeting, ASpinningBodyStaysOnItsSideOfAThinWall) {
  const Body wall = fixed_box({50, 50, 0.001}, {0, 0, -0.001});
  for (const double restitution : {0.0, 0.7}) {
    for (const double speed : {40, 400}) {
      const BodyState start{{0, 0, 0.5}, rotation({0.3, 0.9, 0.2}), {3, 1, -speed}, {150, -260, 40}};
      for (const Body& body : {box({0.3, 0.1, 0.05}, start), capsule(0.05, 0.3, start)}) {
        const BodyState end = last_frame(in_space({wall, body}, restitution, 4))[1];
        // Its centre is at least its size of 0.05 m inside it, and one step lets it sink by a tenth of that.
        EXPECT_GT(end.position.z, 0.045) << name_of(body.shape) << speed;
      }
    }
  }
}

// A bat of radius r turns about the origin, and meets a ball at the distance d when it is asin(2 r / d) short
// of it. There it moves at w d cos of that angle.
TEST(Meeting, ATurningBatHitsABallThatItWouldHavePassed) {
  const Body bat = with_motion(capsule(0.05, 1, {{}, {}, {}, {0, 500, 0}}), Motion::kinematic);
  const BodyState end = last_frame(in_space({bat, ball(0.05, {{0.5, 0, 0}})}, 1))[1];
  const double short_of = std::asin(0.2);
  const Vec3 after = 2 * 500 * 0.5 * std::cos(short_of) * Vec3{std::sin(short_of), 0, -std::cos(short_of)};
  EXPECT_NEAR(norm(end.velocity - after), 0, rounding);
  EXPECT_NEAR(norm(end.position - Vec3{0.5, 0, 0} - (0.005 - (pi / 2 - short_of) / 500) * after), 0,
              rounding);
}

// The ball falls at u + g h and meets the post at the share alpha, so it leaves at u + 2 alpha g h.
TEST(Meeting, ABounceTakesOnlyTheGravityThatHasActed) {
  const double gain = 9.81 * 0.005, share = 0.25;
  const Body post = with_motion(ball(0.1, {}), Motion::fixed);
  Scene scene = frictionless({post, ball(0.1, {{0, 0, 0.2 + share * 0.005 * (2 + gain)}, {}, {0, 0, -2}})});
  scene.world.restitution = 1;
  EXPECT_NEAR(last_frame(scene)[1].velocity.z, 2 + 2 * share * gain, rounding);
}

// It would cross the 2 mm between the walls 2,500 times in the step.
TEST(Meeting, TheOneAfterTheLastAllowedDoesNotBounce) {
  const Scene scene = in_space({fixed_box({1, 1, 1}, {-1.101, 0, 0}), fixed_box({1, 1, 1}, {1.101, 0, 0}),
                                ball(0.1, {{}, {}, {1000, 0, 0}})},
                               1);
  Stepper stepper(scene, {});
  std::vector<ContactImpulse> contacts;
  stepper.step(&contacts);
  EXPECT_EQ(std::ranges::count_if(contacts, [](const auto& contact) { return contact.normal_impulse > 1; }),
            1025);
  EXPECT_NEAR(stepper.states()[2].velocity.x, 0, rounding);
  EXPECT_NEAR(stepper.states()[2].position.x, 0.001, rounding);
}

}  // namespace
}  // namespace slipcheck::reference::meetings
