// Properties of whole steps of the shipped solver, and of its collision.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <limits>

#include "solver/collision/detect.hpp"
#include "solver/state/motion.hpp"
#include "solver/tests/generators.hpp"

namespace slipcheck::test {
namespace {

constexpr double time_step = 0.01;

// A contact step takes a velocity through at most 32 operations in float: into the contact frame, the rows,
// two or three sweeps, and back. Each errs by at most half an epsilon of the largest term.
double step_rounding(double largest_term) {
  return 16 * std::numeric_limits<float>::epsilon() * largest_term;
}

// A ball at `gap` above a plane through the origin, with velocities in the plane's frame.
struct Throw {
  double radius = 0, mass = 0, friction = 0, gap = 0;
  Vec3 velocity, surface_velocity;  // the second is the angular velocity times the radius

  double speed() const { return norm(velocity) + norm(surface_velocity); }

  Scene scene(World world, const Quat& tilt = {}) const {
    world.dt = time_step;
    world.friction = friction;
    const BodyState start{rotate(tilt, {0, 0, radius + gap}),
                          {},
                          rotate(tilt, velocity),
                          rotate(tilt, surface_velocity / radius)};
    return scene_of(world, {plane(tilt), ball(radius, mass, start)});
  }
};

// It reaches the plane within the first step.
Throw pick_throw() {
  Throw ball{.radius = pick_factor("radius", 10),
             .mass = pick_factor("mass", 1000),
             .friction = pick("friction", 0.5, 1.5)};
  ball.velocity = {pick_signed("velocity.x", 2), pick_signed("velocity.y", 2), -pick("fall", 1, 3)};
  ball.surface_velocity = pick_vector("spin times radius", 2);
  ball.gap = pick("share of the step before impact", 0, 0.9) * time_step * -ball.velocity.z;
  return ball;
}

// Impulses at the ball's surface point have no moment about it, so they keep L = I w + m R n x v.
void keeps_angular_momentum(const Throw& ball, const ContactModel& model) {
  const Quat tilt = pick_orientation("tilt");
  const Scene scene = ball.scene({.gravity = {}, .steps = 1, .restitution = pick("restitution", 0, 1)}, tilt);
  const Trajectory run = simulate(scene, model);
  const auto momentum = [&](const Frame& frame) {
    return scene.bodies[1].inertia.x * frame[1].angular_velocity +
           ball.mass * ball.radius * cross(rotate(tilt, {0, 0, 1}), frame[1].velocity);
  };
  RC_ASSERT(run.contacts.at(0).at(0).normal_impulse > 0);
  RC_ASSERT(norm(momentum(run.states[1]) - momentum(run.states[0])) <=
            step_rounding(ball.mass * ball.radius * ball.speed()));
}

// With I = 2/5 m R^2 and v = R w x n at the end, that same L gives v = (5 v0 + 2 R w0 x n) / 7 along the
// plane, whatever the friction and the bounces.
void ends_rolling(const Throw& ball, const ContactModel& model) {
  const Vec3 up{0, 0, 1};
  const Vec3 along{ball.velocity.x, ball.velocity.y, 0};
  const Vec3 rolling = cross(ball.surface_velocity, up);
  const double restitution = pick("restitution", 0, 0.5);
  // Friction takes 7/2 mu g from the slip each second. The bounces last 2 e u / (g (1 - e)) in all. Those too
  // small for the step to resolve get ten steps more.
  const double sliding = norm(along - rolling) / (3.5 * ball.friction * g);
  const double bouncing = 2 * restitution * -ball.velocity.z / (g * (1 - restitution));
  const int steps = static_cast<int>((sliding + bouncing) / time_step) + 10;
  const BodyState end =
      simulate(ball.scene({.steps = steps, .restitution = restitution}), model).states.back()[1];
  const Vec3 expected = (5 * along + 2 * rolling) / 7;
  const double tolerance = steps * step_rounding(ball.speed());
  RC_ASSERT(norm(Vec3{end.velocity.x, end.velocity.y, 0} - expected) <= tolerance);
  RC_ASSERT(norm(ball.radius * cross(end.angular_velocity, up) - expected) <= tolerance);
}

RC_GTEST_PROP(Ball, KeepsItsAngularMomentumAboutTheContactPoint, ()) {
  keeps_angular_momentum(pick_throw(), {});
}

RC_GTEST_PROP(Ball, EndsRollingAtFiveSeventhsOfItsSpeed, ()) { ends_rolling(pick_throw(), {}); }

// The midpoint's error is proportional to the gap and to the friction impulse, so shrinking must leave some
// of both, and can take nearly all the rest away.
TEST(Ball, WithFrictionAtTheMidpointFalsifiesBothAndShrinks) {
  for (const auto property : {keeps_angular_momentum, ends_rolling}) {
    Throw smallest;
    EXPECT_FALSE(rc::check("lever_arm=midpoint", [&] {
      const Throw ball = pick_throw();
      const Throw last_failure = std::exchange(smallest, ball);
      property(ball, {.lever_arm = LeverArm::midpoint});
      smallest = last_failure;
    }));
    EXPECT_GT(smallest.gap, 0);
    EXPECT_EQ(smallest.mass, 1);
    EXPECT_EQ(smallest.surface_velocity.z, 0);
  }
}

struct Nearest {
  Vec3 normal;  // from the first body to the second
  double gap = HUGE_VAL;
};

// Through the broad phase, which puts a pair in the order of the table.
Nearest nearest_of(const Body& first, const Body& second) {
  const Scene scene = scene_of({.dt = time_step, .steps = 1, .speculative_distance = 10}, {first, second});
  solver::Batch<double> batch;
  solver::Workers workers(1);
  batch.load(std::array{&scene});
  solver::publish_bodies(batch, batch.scenes[0], workers);
  solver::detect_contacts(batch, batch.scenes[0], workers);
  RC_ASSERT(batch.contacts.size() == 1U);
  const solver::Manifold<double>& manifold = *batch.contacts[0];
  Nearest nearest{(manifold.a == 0 ? 1 : -1) * solver::widen(manifold.pair.normal)};
  for (int i = 0; i < manifold.count; ++i) nearest.gap = std::min(nearest.gap, manifold.points[i].gap);
  return nearest;
}

// How far the body reaches from its position along the unit vector d. A plane has a reach only along its
// normal.
double reach_along(const Body& body, const Vec3& d) {
  const Vec3 local = solver::absolute(rotate(inverse(body.start.orientation), d));
  return dot(local, body.half_extents) + local.z * body.half_length + body.radius;
}

// Where several normals are equally good, as for two balls with one centre, the order may choose among them.
// So normals of like shapes are compared by how far they separate the bodies.
RC_GTEST_PROP(Collision, IsSymmetricUnderSwappingEveryPairOfShapes, ()) {
  for (const solver::ShapePair& pair : solver::shape_pairs()) {
    const std::string name = pair_name(pair.a, pair.b);
    const Body a = pick_body(name + " a", pair.a);
    const Body b = pick_body(name + " b", pair.b);
    const Nearest forward = nearest_of(a, b);
    const Nearest backward = nearest_of(b, a);
    if (pair.a != pair.b) {
      RC_ASSERT(forward.normal == -backward.normal);
      RC_ASSERT(forward.gap == backward.gap);
      continue;
    }
    const auto separation = [&](const Vec3& n) {
      return dot(b.start.position - a.start.position, n) - reach_along(a, n) - reach_along(b, n);
    };
    // Collision takes lengths as equal within a share of the size, at most 0.5 m, in either order: 1e-3 where
    // a box prefers a face, and 1e-6 along a capsule. Balls have no such tie, and err by 16 roundings of 2 m.
    const double tie = pair.a == Shape::box ? 1e-3 : pair.a == Shape::capsule ? 1e-6 : 0;
    const double tolerance = 2 * tie * 0.5 + 32 * std::numeric_limits<double>::epsilon();
    RC_ASSERT(std::abs(separation(forward.normal) - separation(-backward.normal)) <= tolerance);
    RC_ASSERT(std::abs(forward.gap - backward.gap) <= tolerance);
  }
}

}  // namespace
}  // namespace slipcheck::test
