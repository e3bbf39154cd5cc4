// The Jacobian form of normal-axis invariance, on the kernel's own rows.

#include <gtest/gtest.h>

#include "solver/kernel/transfer-inl.hpp"
#include "solver/models/point_friction-inl.hpp"
#include "solver/tests/scenes.hpp"

namespace slipcheck::test {
namespace {

using namespace solver;
using namespace solver::HWY_NAMESPACE;
using V = Lanes<double>;

Vec3 plain(const Triple<V>& v) { return {GetLane(v.x), GetLane(v.y), GetLane(v.z)}; }

// With unit masses and inertias a row's angular part is plainly r x d, negated on body a.
OwnedRows<V> rows_at(const Vec3& normal, const Vec3& arm, double gap, double lever) {
  std::array<BodyTerms<double>, 2> bodies{};
  for (BodyTerms<double>& body : bodies) body = {{}, {}, 1, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};
  Manifold<double> manifold{};
  manifold.pair = {narrow<double>(normal), {0.3, -0.2, 0.5}, 0.5, 0, {1, 1}, {1, 1}, {lever, lever}};
  manifold.b = manifold.count = 1;
  manifold.points[0] = {narrow<double>(arm), gap};
  Manifold<double>* lane = &manifold;
  OwnedRows<V> rows{};
  Geometry<V> geometry{};
  prepare_rows<Cone<V>>(Work<double>{.bodies = bodies.data()}, &lane, rows.link(), geometry);
  return rows;
}

std::vector<Vec3> normals() {
  std::vector<Vec3> all{{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {0, -1, -0.0}, direction({1e-9, 0, -1})};
  Random random(4);
  while (all.size() < 200) all.push_back(direction(random.within(1)));
  return all;
}

TEST(ContactFrame, IsOrthonormalAndRightHandedForEveryNormal) {
  for (const Vec3& normal : normals()) {
    const Rows<V> rows = rows_at(normal, {}, 0, 0).rows;
    EXPECT_NEAR(norm(plain(rows.frame[0])), 1, 1e-14);
    EXPECT_LT(norm(cross(normal, plain(rows.frame[0])) - plain(rows.frame[1])), 1e-14);
    EXPECT_LT(norm(cross(plain(rows.frame[0]), plain(rows.frame[1])) - normal), 1e-14);
  }
}

TEST(NormalAxis, MovingThePointAlongItChangesOnlyTheFrictionRows) {
  Random random(5);
  for (const Vec3& normal : normals()) {
    const Vec3 arm = random.within(1);
    const double alpha = random.uniform(-0.1, 0.1);
    const OwnedRows<V> before = rows_at(normal, arm, -alpha, 0);
    const OwnedRows<V> after = rows_at(normal, arm, -alpha, 1);
    const PointRows<V>& p = before.point[0];
    const PointRows<V>& q = after.point[0];
    EXPECT_LT(norm(plain(p.normal.spin_b) - cross(arm, normal)), 1e-14);
    EXPECT_EQ(plain(q.normal.spin_a), plain(p.normal.spin_a));
    EXPECT_EQ(plain(q.normal.spin_b), plain(p.normal.spin_b));
    EXPECT_EQ(GetLane(q.normal.step), GetLane(p.normal.step));
    for (int t = 0; t < 2; ++t) {
      const Vec3 change = alpha * cross(normal, plain(before.rows.frame[t]));
      EXPECT_LT(norm(plain(q.tangent[t].spin_b - p.tangent[t].spin_b) - change), 1e-14);
      EXPECT_LT(norm(plain(q.tangent[t].spin_a - p.tangent[t].spin_a) + change), 1e-14);
    }
  }
}

}  // namespace
}  // namespace slipcheck::test
