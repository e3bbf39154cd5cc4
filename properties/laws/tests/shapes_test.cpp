// The measures' geometry and the generators, for cylinders, hulls, compounds and surfaces. No solver runs
// here.

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "properties/generate/ground.hpp"
#include "properties/generate/parts.hpp"
#include "properties/generate/repertoire.hpp"
#include "properties/measure/faces.hpp"
#include "properties/measure/geometry.hpp"
#include "properties/measure/mechanics.hpp"
#include "properties/measure/part_seams.hpp"
#include "properties/measure/piece_gap.hpp"
#include "properties/measure/transform.hpp"
#include "properties/trial/draw_trial.hpp"
#include "properties/trial/pipeline.hpp"
#include "properties/trial/tape.hpp"
#include "scene/shapes/moments.hpp"
#include "scene/shapes/shapes.hpp"
#include "scene/shapes/surface.hpp"
#include "scene/validate.hpp"
#include "slipcheck/generate.hpp"

namespace slipcheck {
namespace {

const Body drum{.shape = Shape::cylinder, .radius = 2, .half_length = 1};
const Body marble{.shape = Shape::sphere, .radius = 0.5};

EngineInfo engine_with_everything() {
  EngineInfo engine{.features = {"restitution", "loads", "kinematic", "spinning_friction", "rolling_friction",
                                 "pair_overrides", "continuous", "materials"}};
  for (const Shape a : all_shapes()) {
    for (const Shape b : all_shapes()) {
      if (a <= b && (model_of(a).solid || model_of(b).solid)) engine.pairs.push_back(pair_name(a, b));
    }
  }
  return engine;
}

std::optional<Trial> trial_of(const Law& law, const EngineInfo& engine, int index,
                              const std::optional<Profile>& profile = {}) {
  TrialRecord record{.recipe = {recipe_of(law, 1, index).tape, index % 4 == 3}};
  draw_trial(law, engine, profile, record);
  return record.trial;
}

Body draw_posed(Draw& draw, Shape shape) {
  Body body = is_surface(shape) ? draw_bumps(draw, shape, 0.3) : draw_body(draw, shape, 1, 1);
  body.start = {{draw.around_zero(3), draw.around_zero(3), draw.around_zero(3)}, draw.orientation()};
  return body;
}

double start_gap(const Body& a, const Body& b) { return gap_between(a, a.start, b, b.start); }

TEST(PieceGap, MatchesHandCalculationsForACylinder) {
  const Quat on_side = rotation({std::numbers::pi / 2, 0, 0});
  EXPECT_NEAR(gap_between(drum, {}, marble, {{3, 4, 5}}), 4.5, 1e-11);  // 3 beyond the rim, and 4 above
  EXPECT_NEAR(gap_between(drum, {}, marble, {{0.3, 0.4, 0.8}}), -0.7, 1e-11);
  EXPECT_NEAR(gap_between(drum, {}, marble, {{1.14, 1.52, 0}}), -0.6, 1e-11);
  EXPECT_NEAR(gap_between(drum, {}, drum, {{0.5, 0.2, 1.99}}), -0.01, 1e-11);
  EXPECT_NEAR(gap_between(drum, {}, drum, {{0.5, 0.2, 3}, on_side}), 0, 1e-11);
  EXPECT_NEAR(gap_between(drum, {}, drum, {{2.34, 3.12, 0.5}}), -0.1, 1e-11);
  EXPECT_NEAR(gap_between({.shape = Shape::plane}, {}, drum, {{0, 0, 3}, rotation({0.3, 0, 0})}),
              3 - 2 * std::sin(0.3) - std::cos(0.3), 1e-12);
}

TEST(PieceGap, AgreesWithTheClosedFormsOfBasicShapes) {
  for (int index = 0; index < 3000; ++index) {
    const Tape tape = random_tape(1, "closed forms", index);
    Draw draw(tape);
    const Body a = draw_posed(draw, draw.one_of({Shape::box, Shape::box, Shape::capsule, Shape::sphere}));
    const Body b = draw_posed(draw, draw.one_of({Shape::box, Shape::box, Shape::capsule, Shape::sphere}));
    const double gap = piece_gap(pieces_of(a, a.start)[0], pieces_of(b, b.start)[0]);
    // For boxes that are apart, the closed form is a lower bound.
    if (a.shape == Shape::box && b.shape == Shape::box && gap > 0) {
      EXPECT_GE(gap, start_gap(a, b) - 1e-8) << index;
    } else {
      EXPECT_NEAR(gap, start_gap(a, b), 1e-8) << index;
    }
  }
}

// Along a line the gap of convex bodies is convex and changes no faster than the distance, also as it passes
// zero.
TEST(PieceGap, IsSmoothThroughTouching) {
  for (int index = 0; index < 300; ++index) {
    const Tape tape = random_tape(1, "touching", index);
    Draw draw(tape);
    const Body a = draw_posed(draw, draw.one_of({Shape::cylinder, Shape::hull}));
    const Body b = draw_posed(draw, draw.one_of({Shape::cylinder, Shape::hull, Shape::box, Shape::capsule}));
    const Vec3 way = draw.unit_vector();
    const auto gap_at = [&](double distance) {
      return gap_between(a, a.start, b, {a.start.position + distance * way, b.start.orientation});
    };
    double inside = 0, outside = 30;
    while (outside - inside > 1e-13)
      (gap_at((inside + outside) / 2) < 0 ? inside : outside) = (inside + outside) / 2;
    for (const double step : {1e-12, 1e-9, 1e-7, 1e-5, 1e-3}) {
      const double before = gap_at(inside - step), after = gap_at(inside + step);
      EXPECT_LE(std::max(-before, after), step + 1e-10) << index;
      EXPECT_GE(before + after, -1e-10) << index;
    }
  }
}

TEST(Transform, KeepsTheGapsOfEveryShapeAndTheUpperSideOfASurface) {
  for (int index = 0; index < 200; ++index) {
    const Tape tape = random_tape(1, "transform", index);
    Draw draw(tape);
    const Scene scene{
        .bodies = {draw_posed(draw, draw.one_of({Shape::compound, Shape::mesh, Shape::heightfield})),
                   draw_posed(draw, draw.one_of({Shape::cylinder, Shape::hull, Shape::compound}))}};
    const Scene twin = transformed(scene, {.mirror = true, .turn = draw.orientation(), .length = 3});
    EXPECT_NEAR(start_gap(twin.bodies[0], twin.bodies[1]), 3 * start_gap(scene.bodies[0], scene.bodies[1]),
                1e-7)
        << index;
    const auto [points, triangles] = surface_of(twin.bodies[0]);
    for (const auto& [a, b, c] : triangles)
      EXPECT_GT(cross(points[b] - points[a], points[c] - points[a]).z, 0);
  }
}

TEST(Faces, AFootIsAsWideAsItsNearestEdge) {
  const Body wedge{.shape = Shape::hull,
                   .points = {{-1, -2, -1}, {3, -2, -1}, {3, 2, -1}, {-1, 2, -1}, {0, 0, 2}}};
  const Foot foot = foot_of(wedge, unit_z).value_or(Foot{});
  EXPECT_DOUBLE_EQ(foot.half_width, 1);
  EXPECT_DOUBLE_EQ(foot.radius, std::sqrt(13));
  EXPECT_FALSE(foot.is_even);
  EXPECT_TRUE(foot.is_outermost);
  EXPECT_FALSE(foot_of(wedge, -unit_z));
  EXPECT_FALSE(foot_of(drum, {1, 0, 0}));
}

TEST(Faces, OnlyLevelGroundHasAFlatTop) {
  const Tape tape = random_tape(1, "ground", 0);
  Draw draw(tape);
  for (const Shape shape : ground_shapes) {
    const Body ground = recast_box(draw, with_motion({.half_extents = {3, 2, 1}}, Motion::fixed), shape, 1);
    const FlatTop top = flat_top(ground).value_or(FlatTop{});
    EXPECT_DOUBLE_EQ(ground.start.position.z + top.centre.z, 1) << name_of(shape);
    EXPECT_TRUE(top.covers({2, 1, 0}, 0.999)) << name_of(shape);
    EXPECT_FALSE(top.covers({2, 1, 0}, 1.001)) << name_of(shape);
  }
  // Moving a tile onto its neighbour leaves a hole of the same area.
  Body holed = recast_box(draw, with_motion({.half_extents = {3, 2, 1}}, Motion::fixed), Shape::compound, 1);
  holed.parts[0].position.x += 0.5;
  EXPECT_FALSE(flat_top(holed));
  EXPECT_FALSE(flat_top(draw_bumps(draw, Shape::mesh, 1)));
  EXPECT_FALSE(flat_top(draw_bumps(draw, Shape::heightfield, 1)));
}

TEST(PartSeams, MatterOnlyToASunkBodyThatReachesASecondPart) {
  const Body tiles{.shape = Shape::compound,
                   .parts = {{.shape = Shape::box, .half_extents = {5, 5, 1}, .position = {-5, 0, -1}},
                             {.shape = Shape::box, .half_extents = {5, 5, 1}, .position = {5, 0, -1}}}};
  // Sunk by 0.01, the ball's cap reaches 0.0995 from its middle.
  EXPECT_NEAR(lean_at_seams(tiles, marble, std::array{Vec3{-0.09, 0, 0.49}}), 0.2, 1e-9);
  EXPECT_EQ(lean_at_seams(tiles, marble, std::array{Vec3{-0.11, 0, 0.49}}), 0);
  const auto catches = [&](double entered) {
    return may_catch_on_a_part(tiles, {}, drum, {{entered - 2, 0, 0.99}}, 0.01, 1e-6);
  };
  EXPECT_FALSE(catches(-0.005));
  EXPECT_TRUE(catches(0.005));
  EXPECT_FALSE(catches(0.02));
}

TEST(Solids, AreDescribedAlongTheirPrincipalAxes) {
  for (int index = 0; index < 100; ++index) {
    const Tape tape = random_tape(1, "solids", index);
    Draw draw(tape);
    const Body body = draw_body(draw, index % 2 == 0 ? Shape::hull : Shape::compound, 0.5, 1);
    const std::array<Vec3, 3> second = moments_of(body).second;
    EXPECT_LT(std::abs(second[0].y) + std::abs(second[0].z) + std::abs(second[1].z), 1e-11 * second[0].x)
        << index;
    EXPECT_NEAR(inner_radius(body), 0.5, 1e-9) << index;
  }
}

TEST(Repertoire, EveryLawDrawsValidScenesOfFurtherShapesAndKeepsItsOtherTrials) {
  const EngineInfo engine = engine_with_everything();
  for (const Law& law : all_laws()) {
    if (!trial_of(law, basic_part(engine), 0)) continue;
    int further = 0;
    for (int index = 0; index < 40; ++index) {
      const Trial trial = trial_of(law, engine, index).value_or(Trial{});
      const auto fault = find_fault(trial.scene);
      EXPECT_FALSE(fault) << law.name << index << ": " << fault->cause;
      const bool is_further = goes_beyond_basic(trial.scene);
      EXPECT_TRUE(is_further || trial == trial_of(law, basic_part(engine), index)) << law.name << index;
      further += is_further ? 1 : 0;
    }
    EXPECT_GT(further, 0) << law.name;
    EXPECT_LT(further, 25) << law.name;
  }
}

TEST(Repertoire, OnlyDeclaredPairsAreDrawn) {
  const EngineInfo engine{.pairs = {"box-box", "box-sphere", "plane-sphere", "cylinder-plane", "box-hull",
                                    "mesh-sphere", "box-heightfield", "compound-plane"}};
  for (const Law& law : all_laws()) {
    for (int index = 0; index < 40; ++index) {
      if (const std::optional<Trial> trial = trial_of(law, engine, index)) {
        EXPECT_EQ(why_unsupported(engine, trial->scene).value_or(""), "") << law.name << index;
      }
    }
  }
}

TEST(Repertoire, AProfileOfHullsGetsHulls) {
  const Profile profile{.ranges = {.shapes = {Shape::hull}, .size = ValueRange{0.02, 0.5}}};
  for (const char* name : {"energy", "stiction", "restitution", "mirror", "rest", "seam", "spin-down"}) {
    for (int index = 0; index < 5; ++index) {
      const Trial trial =
          trial_of(find_law(name), engine_with_everything(), index, profile).value_or(Trial{});
      EXPECT_GT(std::ranges::count(trial.scene.bodies, Shape::hull, &Body::shape), 0) << name;
    }
  }
}

TEST(Repertoire, ThePublicGeneratorIsBasicUnlessAsked) {
  const EngineInfo engine = engine_with_everything();
  const SceneRanges wheels{.shapes = {Shape::cylinder}};
  for (int index = 0; index < 20; ++index) {
    const Tape tape = random_tape(1, "public", index);
    Draw plain(tape), asking(tape, wheels), for_law(tape);
    EXPECT_FALSE(goes_beyond_basic(
        draw_trial_with(find_law("stiction").generate, for_law, engine).value_or(Trial{}).scene));
    EXPECT_FALSE(goes_beyond_basic(draw_scene(plain, engine).value_or(Scene{})));
    EXPECT_TRUE(goes_beyond_basic(draw_scene(asking, engine).value_or(Scene{})));
  }
}

// A case file or the shrinker may hand a law any shape. Here the bodies stand still.
TEST(Measures, ThrowForNoShape) {
  const EngineInfo engine = engine_with_everything();
  for (const Law& donor : all_laws()) {
    for (int index = 0, given = 0; index < 40 && given < 2; ++index) {
      Trial trial = trial_of(donor, engine, index).value_or(Trial{});
      if (!goes_beyond_basic(trial.scene)) continue;
      ++given;
      trial.scene.world.steps = std::min(trial.scene.world.steps, 2);
      trial.scene.loads.clear();
      for (const Law& law : all_laws()) {
        std::vector<Trajectory> runs;
        for (const Scene& scene : law.scenes ? law.scenes(trial, {}) : std::vector{trial.scene})
          runs.push_back({.states = std::vector(scene.world.steps + 1, first_frame(scene))});
        EXPECT_NO_THROW(law.measure(trial, runs, {})) << law.name << " on " << donor.name << index;
      }
    }
  }
}

}  // namespace
}  // namespace slipcheck
