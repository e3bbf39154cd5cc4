// Cylinders, hulls, compounds and surfaces against closed forms, and against the plain shapes that they
// equal.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "reference/tests/scenes.hpp"
#include "scene/shapes/compound.hpp"

namespace slipcheck::reference::shapes {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double g = 9.81;
const Quat on_its_side = rotation({pi / 2, 0, 0});  // the axis along y

Body cylinder(double radius, double half_length, const BodyState& start) {
  return uniform_solid(
      {.shape = Shape::cylinder, .radius = radius, .half_length = half_length, .mass = 1, .start = start});
}

Body as_hull(Body body) {
  const Vec3 half = std::exchange(body.half_extents, {});
  body.shape = Shape::hull;
  for (const double x : {-half.x, half.x}) {
    for (const double y : {-half.y, half.y})
      body.points.insert(body.points.end(), {{x, y, -half.z}, {x, y, half.z}});
  }
  return body;
}

Body as_halves(Body body) {
  Vec3 half = std::exchange(body.half_extents, {});
  half.x /= 2;
  body.shape = Shape::compound;
  for (const double x : {-half.x, half.x}) body.parts.push_back(part_of(box(half, {{x, 0, 0}})));
  return body;
}

Body fixed(Body body) {
  body.motion = Motion::fixed;
  return body;
}

// `height` gives z for x and y.
template <class Height>
Body field(int points, double cell, Height height) {
  Body body{.shape = Shape::heightfield, .motion = Motion::fixed, .cell = {cell, cell}};
  for (int row = 0; row < points; ++row) {
    body.heights.emplace_back();
    for (int column = 0; column < points; ++column)
      body.heights.back().push_back(
          height((column - (points - 1) / 2.0) * cell, (row - (points - 1) / 2.0) * cell));
  }
  return body;
}

Body flat_field() {
  return field(17, 0.125, [](double, double) { return 0.0; });
}

// A strip from y = -1 to 1 along a line of points in x and z. No two triangles share an index.
Body strip(const std::vector<std::array<double, 2>>& line) {
  Body body{.shape = Shape::mesh, .motion = Motion::fixed};
  for (std::size_t i = 1; i < line.size(); ++i) {
    const auto [x0, z0] = line[i - 1];
    const auto [x1, z1] = line[i];
    const int at = static_cast<int>(body.points.size());
    body.points.insert(body.points.end(),
                       {{x0, -1, z0}, {x1, -1, z1}, {x1, 1, z1}, {x0, -1, z0}, {x1, 1, z1}, {x0, 1, z0}});
    body.triangles.insert(body.triangles.end(), {{at, at + 1, at + 2}, {at + 3, at + 4, at + 5}});
  }
  return body;
}

Scene frictionless(std::vector<Body> bodies, int steps) {
  Scene scene = scene_of(std::move(bodies), steps);
  scene.world.friction = 0;
  return scene;
}

// Of the last body.
BodyState end_of(const Scene& scene) {
  Stepper stepper(scene, {});
  for (int step = 0; step < scene.world.steps; ++step) EXPECT_LE(stepper.step(), certificate_limit) << step;
  return stepper.states().back();
}

void expect_same_motion(const BodyState& one, const BodyState& other, double allowed) {
  EXPECT_LT(norm(one.position - other.position), allowed);
  EXPECT_LT(norm(one.velocity - other.velocity), allowed);
  EXPECT_LT(0.1 * norm(one.angular_velocity - other.angular_velocity), allowed);
}

std::vector<Manifold> contacts_of(const Body& a, const Body& b, double reach = 0.02) {
  const std::vector solids{make_solid(a, a.start), make_solid(b, b.start)};
  return detect(solids, {reach});
}

void expect_manifold(const Body& a, const Body& b, std::size_t points, double gap, const Vec3& normal) {
  for (const double sign : {1, -1}) {
    const std::vector<Manifold> found = sign > 0 ? contacts_of(a, b) : contacts_of(b, a);
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(found[0].points.size(), points);
    for (const Contact& point : found[0].points) {
      EXPECT_NEAR(static_cast<double>(point.gap), gap, 1e-14);
      EXPECT_LT(norm(rounded(point.normal) - sign * normal), 1e-14);
    }
  }
}

TEST(Shapes, ACylinderTouchesWithItsCapOrItsSide) {
  const Vec3 up{0, 0, 1};
  expect_manifold(floor_plane(), cylinder(1, 2, {{0, 0, 2.01}}), 8, 0.01, up);
  expect_manifold(floor_plane(), cylinder(1, 2, {{0, 0, 0.99}, on_its_side}), 2, -0.01, up);
  expect_manifold(floor_plane(), cylinder(1, 2, {{0, 0, 2 * 0.8 + 0.6}, rotation({std::acos(0.8), 0, 0})}), 1,
                  0, up);
  expect_manifold(cylinder(1, 1, {}), cylinder(1, 1, {{0, 0, 2}}), 8, 0, up);
  // A lens: three points of each rim, and the two where they cross.
  expect_manifold(cylinder(1, 1, {}), cylinder(1, 1, {{1, 0, 2}}), 8, 0, up);
  expect_manifold(cylinder(1, 1, {}), box({0.5, 0.5, 1}, {{0, 0, 2}}), 4, 0, up);
  expect_manifold(cylinder(1, 1, {}), capsule(1, 5, {{0, 0, 2}, on_its_side}), 2, 0, up);
  expect_manifold(cylinder(1, 1, {}), ball(4.99, {{4, 0, 5}}), 1, 0.01, {0.6, 0, 0.8});
  expect_manifold(cylinder(1, 1, {}), cylinder(1, 1, {{2.01, 0, 0.5}}), 2, 0.01, {1, 0, 0});
  expect_manifold(cylinder(1, 1, {}), cylinder(1, 1, {{2.01, 0, 0.5}, on_its_side}), 1, 0.01, {1, 0, 0});
}

// The rims' furthest points along n are put `gap` apart, at 50 digits.
TEST(Shapes, RimsAndEdgesMeetAtFiftyDigits) {
  const Vector n = Vector{2, 3, 6} / 7;
  const Quat turn = rotation({0.9, -0.2, 0.4});
  const Body lower = cylinder(1, 0.5, {}), upper = cylinder(0.7, 0.3, {{}, turn});
  const auto furthest = [](const Solid& solid, const Vector& unit) {
    const Vector& axis = solid.axes[2];
    const Vector aside = unit - dot(unit, axis) * axis;
    return (dot(unit, axis) > 0 ? 1 : -1) * solid.body->half_length * axis +
           solid.body->radius / norm(aside) * aside;
  };
  const auto expect_nearest = [&](const std::vector<Solid>& solids, const Vector& normal, double gap) {
    const Contact nearest = std::ranges::min(detect(solids, {0.02}).at(0).points, {}, &Contact::gap);
    EXPECT_LT(static_cast<double>(abs(nearest.gap - gap)), 1e-45);
    EXPECT_LT(static_cast<double>(norm(nearest.normal - normal)), 1e-45);
  };
  for (const double gap : {0.01, 0.0, -0.001}) {
    std::vector solids{make_solid(lower, lower.start), make_solid(upper, upper.start)};
    solids[1].position = furthest(solids[0], n) - furthest(solids[1], -n) + gap * n;
    expect_nearest(solids, n, gap);

    // The edge of a cube along its x axis, with a normal between those of its two faces.
    const Body cube = box({1, 1, 1}, {{}, turn});
    solids[1] = make_solid(cube, cube.start);
    const Axes& axes = solids[1].axes;
    const Vector across = (3 * axes[1] + 4 * axes[2]) / 5;
    solids[1].position = furthest(solids[0], across) + axes[1] + axes[2] + 0.25 * axes[0] + gap * across;
    expect_nearest(solids, across, gap);
  }
}

// It tips when the tangent of the slope exceeds R / h, whichever way the slope runs.
TEST(Shapes, ACylinderTipsAtItsRadiusOverItsHeight) {
  for (const double heading : {0.0, pi / 8, 1.0}) {
    for (const double share : {0.999, 1.001}) {
      Scene scene = scene_of({floor_plane(), cylinder(0.05, 0.2, {{0, 0, 0.2}})}, 5);
      const double side = share * g / 4;
      scene.world.gravity = {side * std::cos(heading), side * std::sin(heading), -g};
      // About the rim's point, with I = R²/4 + h²/3 + R² + h² for each unit of mass.
      const double rate = std::max(0.0, side * 0.2 - g * 0.05) / (1.25 * 0.05 * 0.05 + 4 * 0.2 * 0.2 / 3);
      EXPECT_NEAR(norm(end_of(scene).angular_velocity), rate * 0.025, 0.01 * rate * 0.025 + 1e-12);
    }
  }
}

TEST(Shapes, ACoinRestsOnAnotherWhileItsCentreIsOverIt) {
  Body base = cylinder(0.1, 0.02, {{0, 0, 0.02}});
  base.mass = 20;
  for (const Body& lower : {uniform_solid(base), fixed(base)}) {
    const auto spin_at = [&](double offset) {
      const Body coin = cylinder(0.06, 0.01, {{offset * std::cos(0.4), offset * std::sin(0.4), 0.05}});
      return norm(end_of(scene_of({floor_plane(), lower, coin}, 3)).angular_velocity);
    };
    EXPECT_LT(spin_at(0.099), 1e-9);
    EXPECT_GT(spin_at(0.101), 0.1);
  }
}

TEST(Shapes, ABallSlidesAlongARailOfSeveralLengths) {
  const Part length = part_of(cylinder(0.05, 0.2, {{0, 0, -0.05}, rotation({0, pi / 2, 0})}));
  Body rail{.shape = Shape::compound, .motion = Motion::fixed, .parts = {6, length}};
  for (int i = 0; i < 6; ++i) rail.parts[i].position.x = 0.4 * i;
  Scene scene = frictionless({rail, ball(0.05, {{0.037, 0, 0.05}, {}, {4.7, 0, 0}})}, 40);
  scene.world.dt = 0.01;
  EXPECT_LT(norm(end_of(scene).velocity - Vec3{4.7, 0, 0}), 1e-3);
}

// All of its load is on the rim, so the torque is mu m g R, against I = m R² / 2.
TEST(Shapes, ACylinderOnItsCapSlowsAtTheCoulombRate) {
  const BodyState spun =
      end_of(scene_of({floor_plane(), cylinder(0.1, 0.02, {{0, 0, 0.02}, {}, {}, {0, 0, 20}})}, 20));
  EXPECT_NEAR(spun.angular_velocity.z, 20 - 2 * 0.5 * g / 0.1 * 0.1, 1e-9);
  const BodyState slid =
      end_of(scene_of({floor_plane(), cylinder(0.1, 0.02, {{0, 0, 0.02}, {}, {0.6, 0.8, 0}})}, 20));
  EXPECT_LT(norm(slid.velocity - (1 - 0.5 * g * 0.1) * Vec3{0.6, 0.8, 0}), 1e-9);
}

// A thin disc that rolls round its resting centre at the tilt a has the rate of precession sqrt(4 g / (R sin
// a)).
TEST(Shapes, ACoinWobblesAtEulersRate) {
  const double radius = 0.1, tilt = 0.3, rate = std::sqrt(4 * g / (radius * std::sin(tilt)));
  const Quat tilted = rotation({tilt, 0, 0});
  const Vec3 spin = rate * std::sin(tilt) * rotate(tilted, {0, 1, 0});
  Scene scene = scene_of(
      {floor_plane(),
       cylinder(radius, 1e-4, {{0, 0, radius * std::sin(tilt) + 1e-4 * std::cos(tilt)}, tilted, {}, spin})},
      100);
  scene.world.dt = 2e-4;
  const Vec3 axis = rotate(end_of(scene).orientation, {0, 0, 1});
  // The step turns it by 0.007 rad, and the error is of that order.
  EXPECT_NEAR(std::acos(axis.z), tilt, 0.01 * tilt);
  EXPECT_NEAR(std::atan2(axis.x, -axis.y), rate * 0.02, 0.01 * rate * 0.02);
}

// Without friction the velocities are unique.
TEST(Shapes, ABoxMovesAsItsHullAndItsHalvesDo) {
  const Body thrown = box({0.2, 0.1, 0.05}, {{0, 0, 0.15}, rotation({0.3, 0.2, 0.1}), {1, 0, -1}, {1, 2, 3}});
  const BodyState expected = end_of(frictionless({floor_plane(), thrown}, 50));
  expect_same_motion(end_of(frictionless({floor_plane(), as_hull(thrown)}, 50)), expected, 1e-9);
  expect_same_motion(end_of(frictionless({floor_plane(), as_halves(thrown)}, 50)), expected, 1e-9);
}

// Each reaches 0.1 m below its centre.
std::vector<Body> sliders(const Vec3& position, const Vec3& velocity) {
  const BodyState upright{position, {}, velocity}, lying{position, on_its_side, velocity};
  const Body brick = box({0.12, 0.11, 0.1}, upright);
  return {ball(0.1, upright),           capsule(0.1, 0.1, lying),  brick, as_hull(brick), as_halves(brick),
          cylinder(0.15, 0.1, upright), cylinder(0.1, 0.15, lying)};
}

TEST(Shapes, AFlatSurfaceActsAsAPlane) {
  for (Body body : sliders({-0.25, 0, 0.1}, {2, 0.7, 0})) {
    SCOPED_TRACE(name_of(body.shape));
    expect_same_motion(end_of(scene_of({flat_field(), body}, 20)),
                       end_of(scene_of({floor_plane(), body}, 20)), 1e-9);
    body.start = {{-0.25, 0, 0.2}, rotation({0.2, 0.3, 0}) * body.start.orientation, {2, 0.7, -2}, {1, 2, 3}};
    expect_same_motion(end_of(frictionless({flat_field(), body}, 25)),
                       end_of(frictionless({floor_plane(), body}, 25)), 1e-9);
  }
}

TEST(Shapes, NothingCatchesOnASeam) {
  const Body left = fixed(box({0.5, 1, 0.1}, {{-0.5, 0, -0.1}})),
             right = fixed(box({0.5, 1, 0.1}, {{0.5, 0, -0.1}}));
  const std::vector<std::vector<Body>> floors{{left, right},
                                              {as_hull(left), as_hull(right)},
                                              {as_halves(fixed(box({1, 1, 0.1}, {{0, 0, -0.1}})))},
                                              {left, strip({{0, 0}, {1, 0}})},
                                              {strip({{-1, -1}, {-1, 0}, {0, 0}, {0, -1}}), right}};
  for (std::size_t floor = 0; floor < floors.size(); ++floor) {
    for (const double sunk : {0.0, 5e-5}) {
      for (const Body& body : sliders({-0.201, 0, 0.1 - sunk}, {3, 0, 0})) {
        SCOPED_TRACE(testing::Message()
                     << name_of(body.shape) << " sunk by " << sunk << " in floor " << floor);
        std::vector<Body> bodies = floors[floor];
        bodies.push_back(body);
        expect_same_motion(end_of(frictionless(bodies, 25)),
                           {body.start.position + Vec3{0.375, 0, 0}, {}, {3, 0, 0}}, 1e-9);
      }
    }
  }
}

TEST(Shapes, AWallOfAMeshIsMetFromEitherSide) {
  const Body corner = strip({{-1, 0}, {0, 0}, {0, 1}, {0, 0}, {1, 0}});
  for (const double side : {-1, 1}) {
    for (const Body& body : sliders({0.4 * side, 0, 0.1}, {-30 * side, 0, 0})) {
      SCOPED_TRACE(name_of(body.shape));
      const double reach = std::max(body.radius, body.radius > 0 ? 0 : 0.12);
      expect_same_motion(end_of(frictionless({corner, body}, 4)), {{side * reach, 0, 0.1}}, 1e-9);
    }
  }
}

// The impact takes away the velocity along the ramp's normal.
TEST(Shapes, ABallMeetsAConcaveCrease) {
  const Body ramp = strip({{-1, 0}, {0, 0}, {0.8, 0.6}});
  Scene scene = frictionless({ramp, ball(0.1, {{-0.1, 0, 0.1}, {}, {3, 0, 0}})}, 10);
  scene.world.gravity = {};
  EXPECT_LT(norm(end_of(scene).velocity - 3 * 0.8 * Vec3{0.8, 0, 0.6}), 1e-12);
}

TEST(Shapes, OnlyRidgesPeaksAndBordersGiveNormalsOfTheirOwn) {
  const Vec3 slant{0.28, 0, 0.96};
  expect_manifold(flat_field(), ball(0.1, {{0.01, 0.001, 0.11}}), 1, 0.01, {0, 0, 1});
  expect_manifold(flat_field(), box({0.3, 0.2, 0.1}, {{0, 0, 0.11}, rotation({0, 0, 0.3})}), 4, 0.01,
                  {0, 0, 1});
  expect_manifold(flat_field(), cylinder(0.3, 0.1, {{0.01, 0.02, -0.11}}), 8, 0.01, {0, 0, -1});
  expect_manifold(flat_field(), ball(0.1, {Vec3{1, 0.01, 0} + 0.11 * slant}), 1, 0.01, slant);
  expect_manifold(strip({{-1, -1}, {0, 0}, {1, -1}}), ball(0.1, {0.11 * slant}), 1, 0.01, slant);
  const Body peak = field(3, 1, [](double x, double y) { return x == 0 && y == 0 ? 0.0 : -1.0; });
  expect_manifold(peak, ball(0.1, {0.11 * slant}), 1, 0.01, slant);
  EXPECT_EQ(contacts_of(strip({{-1, 1}, {0, 0}, {1, 1}}), ball(0.1, {{0, 0.3, 0.15}})).size(), 2U);
}

TEST(Shapes, AFootBetweenOthersCountsIfItIsLower) {
  for (const double drop : {0.0, 0.005}) {
    Body feet{.shape = Shape::compound, .mass = 1, .inertia = {1, 1, 1}, .start = {{0, 0, 0.11}}};
    for (const Vec3& place : {Vec3{1, 0, 0}, Vec3{-1, 1, 0}, Vec3{-1, -1, 0}, Vec3{0, 0, -drop}})
      feet.parts.push_back(part_of(ball(0.1, {place})));
    EXPECT_EQ(contacts_of(floor_plane(), feet).at(0).points.size(), drop > 0 ? 4U : 3U);
  }
}

TEST(Shapes, TheTreeLosesNoTriangle) {
  const Body hills = field(40, 0.1, [](double x, double y) { return std::sin(3 * x) * std::cos(2 * y); });
  const auto geometry = geometry_of(hills);
  for (int index = 0; index < std::ssize(geometry->pieces); index += 7) {
    const std::vector<int> near =
        geometry->tree.near(geometry->pieces[index].corners[1] + Vec3{0.03, 0, 0.04}, 0.0501);
    EXPECT_TRUE(std::ranges::binary_search(near, index));
    EXPECT_LT(near.size(), 30U);
  }
}

// With e = 0 nothing gains energy, and nothing passes through.
TEST(Shapes, BodiesTumbleOverBumpsWithCertificates) {
  const auto height = [](double x, double y) { return 0.03 * std::sin(9 * x) * std::cos(7 * y); };
  for (Body body : sliders({-0.3, 0.05, 0.2}, {1, 0.2, -1})) {
    SCOPED_TRACE(name_of(body.shape));
    body.start.angular_velocity = {1, 4, 2};
    const auto energy = [&](const BodyState& state) {
      const Vec3 w = rotate(inverse(state.orientation), state.angular_velocity);
      return g * state.position.z +
             (dot(state.velocity, state.velocity) + dot(body.inertia, {w.x * w.x, w.y * w.y, w.z * w.z})) / 2;
    };
    const BodyState end = end_of(scene_of({field(15, 0.15, height), body}, 60));
    EXPECT_LT(energy(end), energy(body.start));
    EXPECT_GT(end.position.z, 0.07);
  }
}

}  // namespace
}  // namespace slipcheck::reference::shapes
