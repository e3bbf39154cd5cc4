// The two solvers' gaps and normals, for every pair of shapes. Each is also held against the shapes' own
// support functions, which neither solver uses.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "reference/collision/overlap.hpp"
#include "reference/collision/pairs.hpp"
#include "reference/tests/poses.hpp"
#include "scene/shapes/compound.hpp"
#include "scene/shapes/polyhedron.hpp"
#include "scene/shapes/shapes.hpp"
#include "scene/shapes/surface.hpp"
#include "solver/collision/nearest.hpp"

namespace slipcheck {
namespace {

using reference::Distance;
using reference::Solid;

// How far each piece reaches along a unit direction.
std::vector<double> reaches_of(const Body& body, const Vec3& unit) {
  const Vec3 local = rotate(inverse(body.start.orientation), unit);
  std::vector<double> reaches;
  if (body.shape == Shape::plane) {
    reaches = {norm(local - Vec3{0, 0, 1}) < 1e-14 ? 0 : HUGE_VAL};
  } else if (body.shape == Shape::compound) {
    for (const Part& part : body.parts) reaches.push_back(reaches_of(body_of(part), local).front());
  } else if (body.shape == Shape::hull) {
    // A point within `face_flatness` of a face is no corner.
    reaches = {support_of(convex_hull(body.points)->corners, local)};
  } else if (model_of(body.shape).convex) {
    reaches = {model_of(body.shape).support(body, local)};
  } else {
    const Surface surface = surface_of(body);
    const auto height = [&](int point) { return dot(surface.points[point], local); };
    for (const Triangle& triangle : surface.triangles)
      reaches.push_back(height(std::ranges::max(triangle, {}, height)));
  }
  for (double& reach : reaches) reach += dot(body.start.position, unit);
  return reaches;
}

// By how much the separation of some two pieces along the normal misses the gap. Two normals that both give
// the gap are both right, however far apart they are.
double miss_along(const Body& a, const Body& b, const Vec3& normal, double gap) {
  double least = HUGE_VAL;
  const std::vector<double> of_b = reaches_of(b, -normal);
  for (const double one : reaches_of(a, normal)) {
    for (const double other : of_b) least = std::min(least, std::abs(-other - one - gap));
  }
  return least;
}

// The nearest of the points that the reference would solve with, at 50 digits.
Distance nearest_contact(const Solid& a, const Solid& b, const reference::LeastDistance& least) {
  const reference::Parting parting =
      parting_of(hull_of(a, {}).with_piece(least.piece_a), hull_of(b, {}).with_piece(least.piece_b));
  const reference::Manifold manifold = touch_pieces({a, least.piece_a}, {b, least.piece_b}, parting);
  if (manifold.points.empty()) return {.gap = HUGE_VAL};
  const reference::Contact nearest = std::ranges::min(manifold.points, {}, &reference::Contact::gap);
  return {rounded(nearest.normal), static_cast<double>(nearest.gap)};
}

// Rounding alone gives about 1e-14 of the pair's extent. But both solvers take features within 1e-9 of each
// other, in angle or in share of a size, for the same, and each such choice may cost that share of the
// extent. A hull's face is one plane though its corners miss it by its warp, which either solver may gain or
// lose.
double allowance_of(const Solid& a, const Solid& b) {
  double extent = 0, warp = 0;
  for (const Solid* solid : {&a, &b}) {
    if (solid->body->shape != Shape::plane) extent += 2 * solid->dimensions.bounding_radius;
    for (const reference::Piece& piece : solid->geometry->pieces) warp = std::max(warp, piece.warp);
  }
  return 2e-9 * extent + 4 * warp;
}

std::string exactly(const Vec3& v) { return fmt::format("{{{}, {}, {}}}", v.x, v.y, v.z); }

// All that it takes to make the body again.
std::string exactly(const Body& body) {
  const Quat& q = body.start.orientation;
  std::string text =
      fmt::format("{} radius {} half_length {} half_extents {} position {} orientation {{{}, {}, {}, {}}}",
                  name_of(body.shape), body.radius, body.half_length, exactly(body.half_extents),
                  exactly(body.start.position), q.w, q.x, q.y, q.z);
  for (const Vec3& point : body.points) text += " " + exactly(point);
  for (const Triangle& triangle : body.triangles) text += fmt::format(" [{}]", fmt::join(triangle, ", "));
  if (!body.heights.empty()) text += fmt::format(" cell {}", fmt::join(body.cell, ", "));
  for (const std::vector<double>& row : body.heights) text += fmt::format(" [{}]", fmt::join(row, ", "));
  for (const Part& part : body.parts) text += "\n    " + exactly(body_of(part));
  return text;
}

// The rims are almost in one plane and cross twice. The second crossing is the shallower.
TEST(Rims, PartAtTheBetterOfTwoCrossings) {
  const Body a{.shape = Shape::cylinder, .radius = 0.2797, .half_length = 0.2543};
  const Body b{.shape = Shape::cylinder,
               .radius = 0.5261,
               .half_length = 0.8768,
               .start = {{0.3259, -0.7026, -1.1448}, normalized({0.9994, 0, 0.03436, 0})}};
  const Vec3 unit = direction({0.1225, -0.2971, -0.947});
  EXPECT_GE(solver::nearest_between(a, b, true).gap, -reaches_of(b, -unit)[0] - reaches_of(a, unit)[0]);
}

class CollisionAgreement : public testing::TestWithParam<reference::ShapePair> {};

TEST_P(CollisionAgreement, OnGapsAndNormals) {
  constexpr int most_reports = 3;
  const reference::ShapePair& pair = GetParam();
  reference::PosedPairs pairs(pair.a, pair.b,
                              1 + 16 * static_cast<unsigned>(pair.a) + static_cast<unsigned>(pair.b));
  const int poses = reference::poses_wanted(2000);
  double worst_gap = 0, worst_normal = 0, worst_share = 0;
  int failures = 0, alike = 0;
  for (int pose = 0; pose < poses; ++pose) {
    const std::array<Solid, 2>& solids = pairs.next();
    const Solid &a = solids[0], &b = solids[1];
    const reference::LeastDistance least = least_distance(a, b);
    const Distance& rough = least.distance;
    const Distance precise = nearest_contact(a, b, least);
    // The float solver is asked in either order.
    solver::Nearest fast = pose % 2 == 0 ? solver::nearest_between(*a.body, *b.body, true)
                                         : solver::nearest_between(*b.body, *a.body, true);
    if (pose % 2 != 0) fast.normal = -fast.normal;

    double gap = 0, normal = 0;
    for (const Distance& found : {rough, precise, Distance{fast.normal, fast.gap}}) {
      gap = std::max(gap, std::isfinite(found.gap) ? std::abs(found.gap - precise.gap) : HUGE_VAL);
      normal = std::max(normal, miss_along(*a.body, *b.body, found.normal, precise.gap));
    }
    alike += norm(fast.normal - precise.normal) <= 1e-6 ? 1 : 0;
    worst_gap = std::max(worst_gap, gap / pairs.scale());
    worst_normal = std::max(worst_normal, normal / pairs.scale());
    const double share = std::max(gap, normal) / allowance_of(a, b);
    worst_share = std::max(worst_share, share);
    if (share <= 1 || ++failures > most_reports) continue;
    const auto line = [&](const char* name, const Vec3& unit, double found) {
      return fmt::format("\n  {}: gap {} along {}, which misses it by {:.1e}", name, found, exactly(unit),
                         miss_along(*a.body, *b.body, unit, found));
    };
    ADD_FAILURE() << fmt::format("pose {}, at {:.2g} times the allowance", pose, share)
                  << line("float", fast.normal, fast.gap)
                  << line("reference in double", rough.normal, rough.gap)
                  << line("reference's contact", precise.normal, precise.gap) << "\n  " << exactly(*a.body)
                  << "\n  " << exactly(*b.body);
  }
  EXPECT_EQ(failures, 0);
  fmt::print(
      "{:22} of the size: gaps {:.0e}, separations along normals {:.0e}; {:.2g} of the allowance; {:.2f} % "
      "of normals within 1e-6\n",
      pair_name(pair.a, pair.b), worst_gap, worst_normal, worst_share, 100.0 * alike / poses);
}

INSTANTIATE_TEST_SUITE_P(Shapes, CollisionAgreement,
                         testing::ValuesIn(reference::shape_pairs().begin(), reference::shape_pairs().end()),
                         [](const auto& entry) {
                           return fmt::format("{}_{}", name_of(entry.param.a), name_of(entry.param.b));
                         });

}  // namespace
}  // namespace slipcheck
