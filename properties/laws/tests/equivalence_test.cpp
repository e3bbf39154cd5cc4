// The two laws about shapes and rolling: what they take for a simple shape, and the faults that are theirs.

#include <gtest/gtest.h>

#include "properties/generate/parts.hpp"
#include "properties/generate/redescribe.hpp"
#include "properties/measure/plain_shapes.hpp"
#include "properties/mutants/catches.hpp"
#include "properties/mutants/mutants.hpp"
#include "properties/trial/tape.hpp"

namespace slipcheck::equivalence {
namespace {

Body brick() { return {.shape = Shape::box, .half_extents = {3, 2, 1}, .mass = 1, .inertia = {2, 3, 4}}; }

TEST(PlainShapes, AreFoundInEveryDescription) {
  for (int index = 0; index < 30; ++index) {
    const Tape tape = random_tape(1, "descriptions", index);
    Draw draw(tape);
    for (const Body& body :
         {as_hull(draw, brick()), as_halves(draw, brick(), index % 3), as_only_part(draw, brick())}) {
      const Body plain = plain_shape(body).value_or(Body{});
      EXPECT_EQ(plain.shape, Shape::box);
      EXPECT_LT(norm(plain.half_extents - brick().half_extents), 1e-14);
    }
    const Body plane = wall("floor", draw.orientation());
    const Vec3 up = rotate(plane.start.orientation, {0, 0, 1});
    for (const Body& body : {as_mesh(draw, plane, 5), as_heightfield(draw, plane, 5)}) {
      const FlatSurface flat = flat_surface(body).value_or(FlatSurface{});
      EXPECT_LT(norm(flat.normal - up) + std::abs(dot(flat.centre, up)), 1e-12);
      EXPECT_TRUE(flat.covers(up, 4.9));
      EXPECT_FALSE(flat.covers(rotate(plane.start.orientation, {20, 0, 0}), 0));
    }
  }
}

TEST(PlainShapes, AreNotFoundInWhatDiffersFromThem) {
  Draw simplest({});
  Body chipped = as_hull(simplest, brick());
  chipped.points[0].x += 0.01;
  EXPECT_FALSE(plain_shape(chipped));
  Body parted = as_halves(simplest, brick(), 0);
  for (Part& part : parted.parts) part.half_extents.x -= 0.01;
  EXPECT_FALSE(plain_shape(parted));
  Body weighted = as_only_part(simplest, brick());
  weighted.parts[0].position.y = 0.01;
  EXPECT_FALSE(plain_shape(weighted));

  Body mesh = as_mesh(simplest, wall("floor", {}), 5);
  mesh.triangles.erase(mesh.triangles.begin());
  EXPECT_FALSE(flat_surface(mesh).value().covers({-1, -4, 0}, 0)) << "a hole";
  mesh.points[4].z = 0.01;
  EXPECT_FALSE(flat_surface(mesh));
}

TEST(OwnMutants, AreCaughtByTheirLaw) {
  for (const auto& [mutant, law] : {std::pair{"rolling-friction-by-axis", "rolling-resistance"},
                                    {"rolling-friction-2-percent-high", "rolling-resistance"},
                                    {"rolling-friction-never-holds", "rolling-resistance"},
                                    {"inner-edge-catch", "equivalent-shapes"},
                                    {"centre-of-mass-ignored", "equivalent-shapes"},
                                    {"hull-point-dropped", "equivalent-shapes"}}) {
    EXPECT_FALSE(find_catches(std::vector{&find_law(law)}, find_mutant(mutant).make, {}).empty()) << mutant;
  }
}

}  // namespace
}  // namespace slipcheck::equivalence
