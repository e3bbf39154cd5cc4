#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>
#include <random>

#include "reference/collision/detect.hpp"
#include "reference/tests/scenes.hpp"

namespace slipcheck::reference {
namespace {

constexpr double pi = std::numbers::pi;
const Quat along_x = rotation({0, pi / 2, 0});
const Quat along_y = rotation({pi / 2, 0, 0});

std::vector<Manifold> manifolds_of(const std::vector<Body>& bodies, const Reach& reach) {
  std::vector<Solid> solids;
  solids.reserve(bodies.size());
  for (const Body& body : bodies) solids.push_back(make_solid(body, body.start));
  return detect(solids, reach);
}

// In both orders of the bodies.
void expect_contact(const Body& a, const Body& b, std::size_t points, double gap, const Vec3& normal) {
  for (const double sign : {1, -1}) {
    const std::vector<Manifold> found =
        manifolds_of(sign > 0 ? std::vector{a, b} : std::vector{b, a}, {0.02});
    ASSERT_EQ(found.size(), 1U);
    ASSERT_EQ(found[0].points.size(), points);
    for (const Contact& point : found[0].points) {
      EXPECT_NEAR(static_cast<double>(point.gap), gap, 1e-14);
      EXPECT_LT(norm(rounded(point.normal) - sign * normal), 1e-14);
      EXPECT_LT(norm(rounded(point.on_b - point.on_a) - sign * gap * normal), 1e-14);
    }
  }
}

const Vec3 up{0, 0, 1};
const Vec3 unit_cube{1, 1, 1};

TEST(Collision, OnAPlane) {
  expect_contact(floor_plane(), ball(1, {{3, 4, 1.01}}), 1, 0.01, up);
  expect_contact(floor_plane(), box(unit_cube, {{0, 0, 0.99}}), 4, -0.01, up);
  expect_contact(floor_plane(), box(unit_cube, {{0, 0, std::sqrt(2)}, rotation({pi / 4, 0, 0})}), 2, 0, up);
  expect_contact(floor_plane(), capsule(1, 2, {{0, 0, 1.01}, along_x}), 2, 0.01, up);
  expect_contact(floor_plane(), capsule(1, 2, {{0, 0, 3.01}}), 1, 0.01, up);
}

TEST(Collision, OfABall) {
  expect_contact(ball(2, {}), ball(2.99, {{3, 4, 0}}), 1, 0.01, {0.6, 0.8, 0});
  expect_contact(box(unit_cube, {}), ball(4.99, {{4, 5, 0}}), 1, 0.01, {0.6, 0.8, 0});
  expect_contact(box(unit_cube, {}), ball(0.5, {{0.1, -0.9, 0}}), 1, -0.6, {0, -1, 0});
  expect_contact(capsule(1, 2, {}), ball(1, {{2.01, 0, 1}}), 1, 0.01, {1, 0, 0});
  expect_contact(capsule(1, 2, {}), ball(4, {{0, 3, 6}}), 1, 0, {0, 0.6, 0.8});
}

TEST(Collision, OfACapsule) {
  expect_contact(capsule(1, 2, {{}, along_x}), capsule(1, 2, {{1, 1, 2.01}, along_y}), 1, 0.01, up);
  expect_contact(capsule(1, 2, {{}, along_x}), capsule(1, 2, {{1, 0, 2.01}, along_x}), 2, 0.01, up);
  expect_contact(box(unit_cube, {}), capsule(0.1, 0.5, {{0, 0, 1.11}, along_x}), 2, 0.01, up);
  expect_contact(box(unit_cube, {}), capsule(0.1, 5, {{0, 0, 1.11}, along_x}), 2, 0.01, up);
  const Vec3 off_face{0, 0.28, 0.96}, barely_off_face = direction({0, 0.1, 1});
  for (const Vec3& normal : {off_face, barely_off_face}) {
    expect_contact(box(unit_cube, {}), capsule(0.1, 0.5, {Vec3{0, 1, 1} + 0.11 * normal, along_x}), 2, 0.01,
                   normal);
    expect_contact(box(unit_cube, {}),
                   capsule(0.1, 0.5, {Vec3{0, 1, 1} + 0.11 * normal, rotation({0, 0, 1e-15}) * along_x}), 2,
                   0.01, normal);
  }
  const Vec3 slant = direction({1, 0, 1});
  expect_contact(box(unit_cube, {}),
                 capsule(0.1, 1, {Vec3{1, 0, 1} + 0.11 * slant, rotation({0, -pi / 4, 0})}), 1, 0.01, slant);
}

TEST(Collision, OfTwoBoxes) {
  expect_contact(box(unit_cube, {}), box(unit_cube, {{0, 0, 2.01}}), 4, 0.01, up);
  expect_contact(box(unit_cube, {}), box(unit_cube, {{1.5, 0.5, 1.99}}), 4, -0.01, up);
  expect_contact(box(unit_cube, {}), box(unit_cube, {{0, 0, 2}, rotation({0, 0, pi / 4})}), 8, 0, up);
  for (const double gap : {0.01, -0.01}) {
    expect_contact(box(unit_cube, {{}, rotation({pi / 4, 0, 0})}),
                   box(unit_cube, {{0, 0, 2 * std::sqrt(2) + gap}, rotation({0, pi / 4, 0})}), 1, gap, up);
  }
}

TEST(Collision, FlagsManifoldsThatEnginesBuildDifferently) {
  const auto is_ambiguous = [](const Body& upper) {
    return manifolds_of({box(unit_cube, {}), upper}, {0.02}).at(0).ambiguous;
  };
  EXPECT_FALSE(is_ambiguous(box(unit_cube, {{0.5, 0, 2}})));
  EXPECT_TRUE(is_ambiguous(box(unit_cube, {{0, 0, 2}, rotation({0, 0, 0.3})})));
  EXPECT_TRUE(is_ambiguous(box(unit_cube, {{2, 0, 2}})));
  EXPECT_FALSE(is_ambiguous(capsule(0.1, 0.5, {{0, 0, 1.1}, along_x})));
  EXPECT_TRUE(is_ambiguous(capsule(0.1, 5, {{0, 0, 1.1}, along_x})));
}

TEST(Collision, SweptDetectionSeesWhatAFixedDistanceMisses) {
  const std::vector bodies{floor_plane(), ball(0.1, {{0, 0, 0.2}, {}, {0, 0, -30}})};
  EXPECT_EQ(manifolds_of(bodies, {0.02, 0}).size(), 0U);
  EXPECT_EQ(manifolds_of(bodies, {0.02, 0.005}).size(), 1U);
}

TEST(Collision, TheBroadPhaseLosesNoPair) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> place(0, 3);
  std::vector<Body> balls(200);
  for (Body& body : balls)
    body = ball(0.05 + place(random) / 10, {{place(random), place(random), place(random)}});
  std::size_t near = 0;
  for (std::size_t a = 0; a < balls.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      near +=
          norm(balls[a].start.position - balls[b].start.position) < balls[a].radius + balls[b].radius + 0.02
              ? 1
              : 0;
    }
  }
  EXPECT_GT(near, 100U);
  EXPECT_EQ(manifolds_of(balls, {0.02}).size(), near);
}

}  // namespace
}  // namespace slipcheck::reference
