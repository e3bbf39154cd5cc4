// Properties of the kernel's rows and projections, on its scalar target in double.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <limits>

#include "solver/kernel/transfer-inl.hpp"
#include "solver/models/soft-inl.hpp"
#include "solver/tests/generators.hpp"

namespace slipcheck::test {
namespace {

using namespace solver;
using namespace solver::HWY_NAMESPACE;
using V = Lanes<double>;

// Each value here is the end of a chain of at most 32 operations, and each of those errs by at most half
// an epsilon of the largest term.
double rounding_of(double largest_term) { return 16 * std::numeric_limits<double>::epsilon() * largest_term; }

Vec3 plain(const Triple<V>& v) { return {GetLane(v.x), GetLane(v.y), GetLane(v.z)}; }

Vec3 pick_normal() {
  // The frame changes its formula at n.z = 0, and other formulas fail near -z.
  const auto special =
      rc::gen::element(Vec3{0, 0, 1}, Vec3{0, 0, -1}, Vec3{1, 0, 0}, Vec3{0, -1, -0.0}, Vec3{1e-9, 0, -1});
  const Vec3 axis = *special.as("axis");
  return direction(*rc::gen::arbitrary<bool>().as("turned") ? rotate(pick_orientation("turn"), axis) : axis);
}

constexpr Vec3 between_centres{0.3, -0.2, 0.5};

// With unit masses and inertias a row's angular part is plainly r x d, negated on body a.
OwnedRows<V> rows_at(const Vec3& normal, const Vec3& arm, double gap = 0, double lever = 0) {
  std::array<BodyTerms<double>, 2> bodies{};
  for (BodyTerms<double>& body : bodies) body = {{}, {}, 1, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};
  Manifold<double> manifold{};
  manifold.pair = {narrow<double>(normal), narrow<double>(between_centres), 0.5, 0, {1, 1}, {1, 1},
                   {lever, lever}};
  manifold.b = manifold.count = 1;
  manifold.points[0] = {narrow<double>(arm), gap};
  Manifold<double>* lane = &manifold;
  OwnedRows<V> rows{};
  Geometry<V> geometry{};
  prepare_rows<Cone<V>>(Work<double>{.bodies = bodies.data()}, &lane, rows.link(), geometry);
  return rows;
}

RC_GTEST_PROP(ContactFrame, IsOrthonormalAndRightHanded, ()) {
  const Vec3 normal = pick_normal();
  const Basis<V> frame = rows_at(normal, {}).rows.frame;
  RC_ASSERT(std::abs(norm(plain(frame[0])) - 1) <= rounding_of(1));
  RC_ASSERT(norm(cross(normal, plain(frame[0])) - plain(frame[1])) <= rounding_of(1));
  RC_ASSERT(norm(cross(plain(frame[0]), plain(frame[1])) - normal) <= rounding_of(1));
}

// (r + alpha n) x n = r x n, and (r + alpha n) x t = r x t + alpha n x t.
RC_GTEST_PROP(NormalAxis, AShiftAlongItChangesOnlyTheFrictionRows, ()) {
  const Vec3 normal = pick_normal();
  const Vec3 arm = pick_vector("arm", 1);
  const double alpha = pick_signed("alpha", 1);
  const double tolerance = rounding_of(norm(arm) + norm(between_centres) + std::abs(alpha));
  const OwnedRows<V> before = rows_at(normal, arm);
  const PointRows<V>& p = before.point[0];
  RC_ASSERT(norm(plain(p.normal.spin_b) - cross(arm, normal)) <= tolerance);
  RC_ASSERT(norm(plain(p.normal.spin_a) + cross(arm + between_centres, normal)) <= tolerance);

  // Collision may put the point elsewhere on the axis, and the lever arm may move it across the gap.
  const OwnedRows<V> by_lever = rows_at(normal, arm, -alpha, 1);
  for (const OwnedRows<V>& after : {rows_at(normal, arm + alpha * normal), by_lever}) {
    const PointRows<V>& q = after.point[0];
    RC_ASSERT(norm(plain(q.normal.spin_a - p.normal.spin_a)) <= tolerance);
    RC_ASSERT(norm(plain(q.normal.spin_b - p.normal.spin_b)) <= tolerance);
    for (int t = 0; t < 2; ++t) {
      const Vec3 change = alpha * cross(normal, plain(before.rows.frame[t]));
      RC_ASSERT(norm(plain(q.tangent[t].spin_b - p.tangent[t].spin_b) - change) <= tolerance);
      RC_ASSERT(norm(plain(q.tangent[t].spin_a - p.tangent[t].spin_a) + change) <= tolerance);
    }
  }
  // The lever arm does not change one bit of the normal row.
  RC_ASSERT(plain(by_lever.point[0].normal.spin_a) == plain(p.normal.spin_a));
  RC_ASSERT(plain(by_lever.point[0].normal.spin_b) == plain(p.normal.spin_b));
  RC_ASSERT(GetLane(by_lever.point[0].normal.step) == GetLane(p.normal.step));
}

// One sweep over a point whose rows have no step, which leaves only the projection. z is the normal.
template <class Model>
Vec3 project(const Vec3& impulse, double mu) {
  OwnedRows<V> owned{};
  Rows<V>& rows = owned.link();
  rows.count = 1;
  rows.friction = splat<V>(mu);
  rows.point[0].tangent[0].impulse = splat<V>(impulse.x);
  rows.point[0].tangent[1].impulse = splat<V>(impulse.y);
  rows.point[0].normal.impulse = splat<V>(impulse.z);
  Visit<V> visit(rows, {}, {}, splat<V>(1) > zero<V>(), true);
  Model::solve_normal(rows, visit, 0);
  Model::solve_friction(rows, visit, 0);
  return plain(Model::impulse_at(rows, 0));
}

double across(const Vec3& impulse) { return std::hypot(impulse.x, impulse.y); }

// Rigid contact settles the normal impulse first, so its set is the cone's disc at that height.
double distance_to_disc(const Vec3& x, double mu) {
  return std::hypot(std::min(x.z, 0.0), std::max(across(x) - mu * std::max(x.z, 0.0), 0.0));
}

// From the polar cone the apex is nearest, and from elsewhere outside, the foot on the cone's surface.
double distance_to_cone(const Vec3& x, double mu) {
  if (mu * across(x) <= -x.z) return norm(x);
  return std::max(across(x) - mu * x.z, 0.0) / std::hypot(1, mu);
}

// A convex set has one nearest point, so a point of it at the least distance is that one.
template <class Model, double (*least_distance)(const Vec3&, double)>
void projects_on_nearest_point() {
  const double mu = pick("mu", 0, 3);
  const double scale = pick_factor("scale", 1e6);
  const Vec3 impulse = scale * pick_vector("impulse", 1);
  const double tolerance = rounding_of((1 + mu) * norm(impulse));
  const Vec3 projected = project<Model>(impulse, mu);
  RC_ASSERT(projected.z >= 0);
  RC_ASSERT(across(projected) <= mu * projected.z + tolerance);
  RC_ASSERT(norm(project<Model>(projected, mu) - projected) <= tolerance);
  RC_ASSERT(std::abs(norm(impulse - projected) - least_distance(impulse, mu)) <= tolerance);
}

RC_GTEST_PROP(ConeProjection, OfRigidContactIsInsideIdempotentAndNearest, ()) {
  projects_on_nearest_point<Cone<V>, distance_to_disc>();
}

RC_GTEST_PROP(ConeProjection, OfSoftContactIsInsideIdempotentAndNearest, ()) {
  projects_on_nearest_point<SoftCone<V>, distance_to_cone>();
}

TEST(ConeProjection, IsFalsifiedByOtherProjections) {
  EXPECT_FALSE(rc::check("a square is no disc", projects_on_nearest_point<Pyramid<V>, distance_to_disc>));
  EXPECT_FALSE(rc::check("the disc's point is not the cone's nearest",
                         projects_on_nearest_point<Cone<V>, distance_to_cone>));
}

}  // namespace
}  // namespace slipcheck::test
