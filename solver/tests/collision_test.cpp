// The narrow phase against distances found by alternating projection, and the broad phase against all pairs.

#include <gtest/gtest.h>

#include <set>

#include "solver/collision/broad_phase.hpp"
#include "solver/collision/closest.hpp"
#include "solver/collision/collide.hpp"
#include "solver/tests/scenes.hpp"

namespace slipcheck::test {
namespace {

using namespace solver;

Collider collider_of(Body body) {
  body.inertia = {1, 1, 1};
  return make_rigid_body<double>(body).collider;
}

ContactSet contacts_of(const Collider& a, const Collider& b, double margin) {
  ContactSet contacts;
  collide(a, b, margin, contacts);
  return contacts;
}

double least_gap(const ContactSet& contacts) {
  double least = HUGE_VAL;
  for (int i = 0; i < contacts.count; ++i) least = std::min(least, contacts.points[i].gap);
  return least;
}

Vec3 nearest_in_core(const Collider& c, const Vec3& point) {
  return c.position + to_world(c.axes, clamp_to_box(to_local(c.axes, point - c.position), c.core));
}

// How far apart the shapes are along `normal`, which is at most their distance.
double separation(const Collider& a, const Collider& b, const Vec3& normal) {
  const auto extent = [&](const Collider& c) {
    return dot(absolute(to_local(c.axes, normal)), c.core) + c.radius;
  };
  return dot(b.position - a.position, normal) - extent(a) - extent(b);
}

// At least the shapes' distance, and close to it.
double distance_bound(const Collider& a, const Collider& b) {
  Vec3 on_b = b.position;
  for (int i = 0; i < 100; ++i) on_b = nearest_in_core(b, nearest_in_core(a, on_b));
  return norm(on_b - nearest_in_core(a, on_b)) - a.radius - b.radius;
}

constexpr std::array bounded_shapes{Shape::box, Shape::capsule, Shape::sphere};

template <class Check>
void for_random_pairs(double spread, const Check& check) {
  Random random(7);
  for (std::size_t first = 0; first < bounded_shapes.size(); ++first) {
    for (std::size_t second = first; second < bounded_shapes.size(); ++second) {
      for (int i = 0; i < 600; ++i) {
        // Every third pair is aligned, and every third nearly so.
        const Quat turn = random.orientation();
        const Quat other = i % 3 == 0   ? turn
                           : i % 3 == 1 ? rotation(random.within(0.01)) * turn
                                        : random.orientation();
        SCOPED_TRACE(testing::Message() << first << second << " pair " << i);
        const Collider a = collider_of(random.body(bounded_shapes.at(first), {{}, turn}));
        check(a, collider_of(random.body(bounded_shapes.at(second), {random.within(spread), other})));
      }
    }
  }
}

TEST(NarrowPhase, SeparatedShapesGetTheirDistanceAndANormalThatPartsThem) {
  int separated = 0;
  for_random_pairs(1.2, [&](const Collider& a, const Collider& b) {
    const double distance = distance_bound(a, b);
    if (distance < 0.01) return;
    ++separated;
    const ContactSet contacts = contacts_of(a, b, 10);
    ASSERT_GT(contacts.count, 0);
    const double tolerance = 2.1e-3 * std::min(a.size, b.size);  // twice the preference for a face
    EXPECT_NEAR(norm(contacts.normal), 1, 1e-12);
    EXPECT_LT(least_gap(contacts), distance + tolerance);
    EXPECT_GT(least_gap(contacts), separation(a, b, contacts.normal) - 1e-9);
    EXPECT_GT(separation(a, b, contacts.normal), -tolerance);
    for (int i = 0; i < contacts.count; ++i) {
      const Vec3 in_core = b.position + contacts.points[i].arm + b.radius * contacts.normal;
      EXPECT_LT(norm(in_core - nearest_in_core(b, in_core)), tolerance);
    }
    EXPECT_EQ(contacts_of(a, b, least_gap(contacts) / 4).count, 0);
  });
  EXPECT_GT(separated, 2000);
}

TEST(NarrowPhase, OverlappingShapesGetTheShortestWayOut) {
  int overlapping = 0;
  Random random(8);
  for_random_pairs(0.5, [&](const Collider& a, const Collider& b) {
    if (distance_bound(a, b) > 0) return;
    ++overlapping;
    const ContactSet contacts = contacts_of(a, b, 0.001);
    ASSERT_GT(contacts.count, 0);
    const double way_out = separation(a, b, contacts.normal);
    EXPECT_GT(least_gap(contacts), way_out - 1e-9);
    for (int i = 0; i < 30; ++i) EXPECT_LT(separation(a, b, direction(random.within(1))), way_out + 1e-3);
  });
  EXPECT_GT(overlapping, 2000);
}

TEST(NarrowPhase, ShapesWithOneCentreStillGetANormal) {
  for_random_pairs(0, [](const Collider& a, const Collider& b) {
    const ContactSet contacts = contacts_of(a, b, 0);
    EXPECT_NEAR(norm(contacts.normal), 1, 1e-12);
    EXPECT_LT(least_gap(contacts), -0.1);
  });
}

TEST(NarrowPhase, FacesAndLinesTouchAtTheirEnds) {
  const Collider slab = collider_of(box({1, 1, 0.5}, 1, {}));
  const Quat lying = rotation({0, M_PI / 2, 0});
  const Collider log = collider_of(capsule(0.1, 0.5, 1, {{0, 0, 0.4}, lying}));
  const auto expect_points = [](const Collider& a, const Body& b, int count, double span) {
    const ContactSet contacts = contacts_of(a, collider_of(b), 0.02);
    ASSERT_EQ(contacts.count, count);
    EXPECT_LT(norm(contacts.normal - Vec3{0, 0, 1}), 1e-9);
    std::set<double> xs;
    for (int i = 0; i < count; ++i) {
      EXPECT_NEAR(contacts.points[i].gap, 0.01, 1e-9);
      xs.insert(contacts.points[i].arm.x);
    }
    EXPECT_NEAR(*xs.rbegin() - *xs.begin(), span, 1e-9);
  };
  expect_points(collider_of(plane()), box({0.2, 0.3, 0.1}, 1, {{5, 5, 0.11}}), 4, 0.4);
  expect_points(collider_of(plane()), capsule(0.1, 0.5, 1, {{0, 0, 0.11}, lying}), 2, 1);
  expect_points(slab, box({0.2, 0.3, 0.1}, 1, {{0.9, 0, 0.61}}), 4, 0.3);
  expect_points(slab, box({3, 3, 0.1}, 1, {{0, 0, 0.61}}), 4, 2);
  expect_points(slab, box({1, 1, 0.1}, 1, {{0, 0, 0.61}, rotation({0, 0, M_PI / 4})}), 4, 2);
  expect_points(slab, capsule(0.1, 0.5, 1, {{0.8, 0, 0.61}, lying}), 2, 0.7);
  expect_points(log, capsule(0.1, 0.5, 1, {{0.4, 0, 0.61}, lying}), 2, 0.6);
  expect_points(log, capsule(0.1, 0.5, 1, {{0.2, 0, 0.61}, rotation({M_PI / 2, 0, 0})}), 1, 0);
}

TEST(NarrowPhase, AFastBodyDoesNotPassAThinWall) {
  Random random(9);
  Body wall = box({50, 50, 0.005}, 0, {});
  wall.motion = Motion::fixed;
  for (int i = 0; i < 60; ++i) {
    const BodyState start{
        {0, 0, random.uniform(1, 4)}, random.orientation(), Vec3{0, 0, -100} + random.within(30)};
    const Scene scene = scene_of({.gravity = {}, .dt = 0.002, .steps = 40},
                                 {wall, random.body(bounded_shapes.at(i % 3), start)});
    EXPECT_GT(simulate(scene).states.back()[1].position.z, 0.1) << i;
  }
}

TEST(BroadPhase, ListsEveryOverlappingPairOnceWhileBodiesMove) {
  constexpr int count = 600;  // enough for several groups, and for the tree to have a trunk
  Random random(10);
  std::vector<RigidBody> bodies{make_rigid_body<double>(plane())};
  for (int i = 0; i < count; ++i) {
    Body body = random.body(bounded_shapes.at(i % 3), {random.within(4), random.orientation()});
    if (i % 10 == 0) body.motion = Motion::kinematic;
    bodies.push_back(make_rigid_body<double>(body));
  }
  Workers workers(2);
  BroadPhase broad_phase;
  broad_phase.reset(bodies);
  for (int step = 0; step < 15; ++step) {
    for (int i = 1; i <= count; ++i) {
      bodies[i].collider.position += random.within(i % 4 == 0 ? 0.3 : 0.02);
      bodies[i].bounds = bounds_of(bodies[i].collider, 0.01);
    }
    broad_phase.update(bodies, workers);
    std::set<std::pair<int, int>> listed;
    int owner = 0;
    for (std::size_t group = 0; group < broad_phase.group_count(); ++group) {
      for (Pair& pair : broad_phase.pairs(group)) {
        ASSERT_TRUE(listed.insert(std::minmax(pair.a, pair.b)).second);
        ASSERT_LE(std::exchange(owner, pair.owner), pair.owner);
        ASSERT_TRUE(bodies[owner].is_dynamic());
        // Some pairs are kept while they part, and must not be listed twice when they meet again.
        pair.slot = pair.b % 8 == 0 ? 0 : Pair::no_slot;
      }
    }
    EXPECT_LT(listed.size(), 6U * count);
    for (int b = 1; b <= count; ++b) {
      for (int a = 0; a < b; ++a) {
        const bool near = a == 0 ? bodies[b].bounds.low.z < 0 : overlap(bodies[a].bounds, bodies[b].bounds);
        if (!near || !(bodies[a].is_dynamic() || bodies[b].is_dynamic())) continue;
        ASSERT_TRUE(listed.contains({a, b}));
      }
    }
  }
}

}  // namespace
}  // namespace slipcheck::test
