#include <gmock/gmock.h>

#include <numbers>

#include "io/case_file.hpp"
#include "io/tests/every_shape.hpp"
#include "scene/limits.hpp"
#include "scene/validate.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::shapes_test {
namespace {

using ::testing::HasSubstr;

// The body's table starts at line 5, and `keys` at line 7.
std::string case_with(const std::string& keys) {
  return "format = 1\n[world]\ndt = 0.01\nduration = 1\n[[body]]\nname = 'a'\n" + keys;
}

template <class Action>
std::string refusal_by(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Shapes, ASavedSceneReadsBackToTheSameBits) {
  const Case saved{.name = "a", .scene = scene_of_every_shape()};
  EXPECT_EQ(parse_case(format_case(saved), "a.toml"), saved);
}

TEST(Shapes, EachFaultIsRefusedWithItsLineAndCause) {
  const std::string hull = "shape = 'hull'\nmotion = 'static'\npoints = ";
  const std::string mesh = "shape = 'mesh'\npoints = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]\ntriangles = ";
  const std::string field = "shape = 'heightfield'\ncell = [1, 1]\nheights = ";
  const std::string part =
      "shape = 'compound'\nmotion = 'static'\n[[body.part]]\nshape = 'sphere'\nradius = 1\n[[body.part]]\n";
  const std::vector<std::pair<std::string, std::string>> faults{
      {hull + "[]", ":9: body.points: the hull is empty"},
      {hull + "[[0, 0, 0], [1, 0, 0], [0, 1, 0]]", ":9: body.points: the hull is flat"},
      {hull + "[[1, 0, 0], [0, 1, 0], [0, 0, 1], [0.6666667, 0.6666667, -0.3333333]]", "the hull is flat"},
      {hull + "[[1, 1, 1], [1, 1, 1], [1, 1, 1], [1, 1, 1]]", "the hull is flat"},
      {hull + "[[0, 0, 0],\n[1, 0, nan]]", ":10: body.points: expected a finite number"},
      {hull + "[[0, 0, 0],\n[1, 0]]", ":10: body.points: expected item 1 to be a list of 3 numbers"},
      {"shape = 'hull'\nmass = 1\npoints = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]",
       ":5: body.inertia: missing"},
      {"shape = 'hull'\nmass = 1\npoints = []", "the hull is empty"},
      {mesh + "[[0, 1, 3]]", ":9: body.triangles: triangle 0 has the index 3, which is out of range"},
      {mesh + "[[0, 1, 2], [0, 1, -1]]", "triangle 1 has the index -1"},
      {mesh + "[[0, 1, 1.5]]", "triangle 0 has 1.5; expected the index of a point"},
      {mesh + "[[0, 1, 1]]", "none of its triangles has an area"},
      {mesh + "[]", "the mesh is empty"},
      {mesh + "[[0, 1, 2]]\nmotion = 'dynamic'",
       ":10: body.motion: a mesh has no volume and cannot be dynamic"},
      {mesh + "[[0, 1, 2]]\nmass = 1", ":10: body.mass: a mesh has no volume and cannot be dynamic"},
      {"shape = 'cylinder'\nheight = 1", "give half of it as 'half_length'"},
      {"shape = 'hull'\nmesh = 'a.obj'", "with 'file'"},
      {"shape = 'hull'\nfile = 'a.obj'\nscale = [1, 1, 1]", "expected one number"},
      {"shape = 'compound'\n[[part]]", "write [[body.part]]"},
      {"shape = 'sphere'\nrolling_friction = 1", "it belongs in [world]"},
      {mesh + "[[0, 1, 2]]\nfile = 'a.obj'", "expected either 'points' or 'file'"},
      {field + "[[0, 0], [0, 0]]\nmotion = 'dynamic'", "a heightfield has no volume and cannot be dynamic"},
      {field + "[[0, 0], [0]]", ":9: body.heights: the rows differ in length"},
      {field + "[[0, 0]]", "expected at least 2 rows of 2 heights"},
      {"shape = 'heightfield'\ncell = [1, 0]\nheights = [[0, 0], [0, 0]]",
       ":8: body.cell: expected a positive"},
      {"shape = 'compound'\nmass = 1", "the compound has no parts"},
      {part + "shape = 'mesh'", ":13: body.part.shape: a mesh cannot be a part"},
      {part + "shape = 'compound'\n[[body.part.part]]", "a compound cannot be a part"},
      {part + "shape = 'sphere'\nradius = 0", ":14: body.part.radius: expected a positive number"},
      {part + "shape = 'sphere'\nmass = 1", "body.part.mass: unknown key"},
      {"shape = 'sphere'\nradius = 1\nmass = 1\n[[body.part]]", "a sphere has no part"},
      {"shape = 'mesh'\nfile = 'none.obj'", ":8: body.file: none.obj: cannot read the file"},
      {"shape = 'mesh'\nfile = 'a.fbx'", "expected the name of an .obj or .stl file"}};
  for (const auto& fault : faults)
    EXPECT_THAT(refusal_by([&] { parse_case(case_with(fault.first), "a.toml"); }), HasSubstr(fault.second));
}

TEST(Shapes, ACentreOfMassOnTheSurfaceGetsAWarning) {
  const std::string hull =
      "shape = 'hull'\nmass = 1\ninertia = [1, 1, 1]\npoints = [[1, 0, 0], [0, 1, 0], [0, 0, 1], ";
  EXPECT_EQ(parse_case(case_with(hull + "[0, 0, 0]]"), "a.toml").warnings.size(), 1);
  EXPECT_EQ(parse_case(case_with(hull + "[-1, -1, -1]]"), "a.toml").warnings.size(), 0);
}

std::string refusal_of_body(Body body) {
  body.name = "a";
  body.motion = Motion::fixed;
  return refusal_by([&] { validate({.world = {.dt = 1, .steps = 1}, .bodies = {body}}); });
}

// A spiral over the unit sphere, of which every point is a corner.
Body ball_of_corners(int count) {
  Body hull{.shape = Shape::hull};
  for (int i = 0; i < count; ++i) {
    const double z = (2 * i + 1.0) / count - 1;
    const double angle = 2 * std::numbers::pi * std::numbers::phi * i;
    hull.points.push_back(std::sqrt(1 - z * z) * Vec3{std::cos(angle), std::sin(angle), 0} + Vec3{0, 0, z});
  }
  return hull;
}

TEST(Shapes, EachLimitHoldsForScenesOfTheLibrary) {
  EXPECT_EQ(refusal_of_body(ball_of_corners(1024)), "accepted");
  EXPECT_THAT(refusal_of_body(ball_of_corners(1025)), HasSubstr("1025 corners, and the limit is 1024"));
  Body compound{.shape = Shape::compound, .parts = std::vector<Part>(256, {.radius = 1})};
  EXPECT_EQ(refusal_of_body(compound), "accepted");
  compound.parts[3].orientation.w = 2;
  EXPECT_THAT(refusal_of_body(compound), HasSubstr("body[0].part[3].orientation"));
  compound.parts.emplace_back();
  EXPECT_THAT(refusal_of_body(compound), HasSubstr("257 parts are too many"));
  EXPECT_THAT(refusal_of_body(
                  {.shape = Shape::heightfield, .heights = {709, std::vector<double>(709)}, .cell = {1, 1}}),
              HasSubstr("1002528 triangles are too many"));
  EXPECT_THAT(
      refusal_of_body(
          {.shape = Shape::mesh, .points = {{}, {1, 0, 0}, {0, 1, 0}}, .triangles = {799'998, {0, 1, 2}}}),
      HasSubstr("2400003 numbers up to here, and the limit is 2400000"));
}

TEST(Shapes, AHullFarFromItsOriginIsNotFlat) {
  Body hull = ball_of_corners(12);
  for (Vec3& point : hull.points) point = 0.01 * point + Vec3{3e3, -4e3, 5e3};
  EXPECT_EQ(refusal_of_body(hull), "accepted");
}

// The longest numbers, so that the most geometry that a scene may hold is sure to fit a file.
TEST(Shapes, TheMostGeometryFitsAFile) {
  constexpr double longest = -2.2250738585072014e-308;
  Case saved{
      .scene = {.world = {.dt = 1, .steps = 1}, .bodies = {{.shape = Shape::mesh, .motion = Motion::fixed}}}};
  const std::size_t bare = format_case(saved).size();
  saved.scene.bodies[0].points.assign(100, {longest, longest, longest});
  EXPECT_LT((format_case(saved).size() - bare) * limits::geometry_numbers / 300, limits::file_bytes);
}

TEST(Shapes, ACompoundNeedsThePairsOfItsParts) {
  const Scene scene{.bodies = {{.shape = Shape::plane, .motion = Motion::fixed},
                               {.shape = Shape::compound,
                                .parts = {{.shape = Shape::cylinder}, {.shape = Shape::cylinder}}}}};
  EXPECT_EQ(why_unsupported({.pairs = {"compound-plane"}}, scene), "needs the pair cylinder-plane");
  EXPECT_EQ(why_unsupported({.pairs = {"compound-plane", "cylinder-plane"}}, scene), std::nullopt);
}

}  // namespace
}  // namespace slipcheck::shapes_test
