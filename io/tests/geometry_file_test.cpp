#include "io/geometry/geometry_file.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <bit>

#include "io/case_file.hpp"
#include "io/files.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::geometry_file_test {
namespace {

using ::testing::HasSubstr;

const std::string square = "v 0 0 0\nv 0.3 0 0\nv 0.3 0.7 0\nv 0 0.7 0\n";
const std::string facet =
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 0.5 0 0\nvertex 0 2.5e-1 0\nendloop\nendfacet\n";

Vec3 area_of(const Surface& surface, const Triangle& t) {
  const std::vector<Vec3>& at = surface.points;
  return cross(at[t[1]] - at[t[0]], at[t[2]] - at[t[0]]) / 2;
}

std::string binary_stl(const std::vector<std::array<float, 9>>& triangles) {
  std::string bytes = fmt::format("{:80}", "solid, as some programs start their binary files");
  const auto append = [&](auto value) {
    bytes.append(std::bit_cast<std::array<char, sizeof value>>(value).data(), sizeof value);
  };
  append(static_cast<std::uint32_t>(triangles.size()));
  for (const std::array<float, 9>& corners : triangles) {
    append(std::array<float, 3>{});
    append(corners);
    append(std::uint16_t{});
  }
  return bytes;
}

std::string cause_from(decltype(parse_obj) parse, const std::string& bytes) {
  try {
    parse(bytes, "a");
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Obj, IsReadExactlyHoweverItWasSaved) {
  for (const std::string& text :
       {square + "f 1 2 3\nf 1 3 4", square + "f 1 2 3 4\n", square + "f -4 -3 -2 -1 # a quad\n",
        "\uFEFF" + square + "vt 0 0\r\nvn 0 0 1\r\nf 1/1/1 2/1/1\t3//1 \\\r\n4/1\r\n",
        square + "g \x95\\\nf 1 2 3\nmtllib C:\\\n f 1 \\\n 3 \\\n4\n",
        "# W\xFCrfel\nmtllib none.mtl\no a\n" + square +
            "usemtl red\ns off\nf 1 2 3\no b\nf 1 3 4\nl 1 2\n"}) {
    const Surface read = parse_obj(text, "a").surface;
    EXPECT_TRUE(read.points == (std::vector<Vec3>{{0, 0, 0}, {0.3, 0, 0}, {0.3, 0.7, 0}, {0, 0.7, 0}}))
        << text;
    EXPECT_EQ(read.triangles, (std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}})) << text;
  }
}

TEST(Obj, AConcaveFaceIsCoveredAndNoMore) {
  // An arrowhead of area 8, whose shorter diagonal lies outside it, and an L of area 3, each from every
  // corner.
  for (const auto& [vertices, count, area] :
       {std::tuple("v 0 1 0\nv 2 0 0\nv 0 -1 0\nv 10 0 0\n", 4, 8.0),
        {"v 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\n", 6, 3.0}}) {
    for (int first = 0; first < count; ++first) {
      std::string text = vertices + std::string("f");
      for (int i = 0; i < count; ++i) text += fmt::format(" {}", 1 + (first + i) % count);
      const Surface read = parse_obj(text, "a").surface;
      double covered = 0;
      for (const Triangle& triangle : read.triangles) covered += norm(area_of(read, triangle));
      EXPECT_EQ(covered, area) << text;
    }
  }
}

TEST(Obj, DamageIsRefusedWithItsLine) {
  for (const char* line : {"v 1 2", "v 1 nan 2", "v 1,5 2 3", "v 1 2 3x", "f 1 2", "f 1 2 5", "f 0 1 2",
                           "f 1 2 -5", "f 1 2 3.5", "f 1 2 4294967299"})
    EXPECT_THAT(cause_from(parse_obj, square + line), HasSubstr(fmt::format("a:5: {}: ", line)));
  EXPECT_THAT(cause_from(parse_obj, "<html>"), HasSubstr("no vertices"));
}

TEST(Stl, IsReadInBothForms) {
  for (const std::string& bytes :
       {"solid a\n" + facet + "endsolid a\n", "\uFEFF SOLID W\xFCrfel\r\n" + facet + "ENDSOLID",
        "solid\nfacet normal -nan(ind) -1.#IND 1.#QNAN" + facet.substr(facet.find('\n')) + "endsolid",
        binary_stl({{0, 0, 0, 0.5, 0, 0, 0, 0.25, 0}}),
        binary_stl({{0, 0, 0, 0.5, 0, 0, 0, 0.25, 0}}) + "\r\n"}) {
    const Surface read = parse_stl(bytes, "a").surface;
    EXPECT_TRUE(read.points == (std::vector<Vec3>{{0, 0, 0}, {0.5, 0, 0}, {0, 0.25, 0}}));
    EXPECT_EQ(read.triangles, (std::vector<Triangle>{{0, 1, 2}}));
  }
  EXPECT_EQ(
      objects_of(parse_stl("solid a\n" + facet + "endsolid a\nsolid b\n" + facet + "endsolid b", "a")).size(),
      2);
}

TEST(Stl, DamageIsRefused) {
  const std::string binary = binary_stl({{0, 0, 0, 1, 0, 0, 0, 1, 0}});
  for (const std::string& bytes : {"solid a\n" + facet, binary.substr(0, 120), binary + binary.substr(84),
                                   "solid a\n" + facet + "facet normal 0 0 1\nendfacet\nendsolid"})
    EXPECT_THAT(cause_from(parse_stl, bytes), HasSubstr("a: the file is damaged"));
  EXPECT_THAT(cause_from(parse_stl, binary_stl({{NAN}})),
              HasSubstr("facet 1 has a number that is not finite"));
  EXPECT_NE(cause_from(parse_stl, binary_stl({})), "accepted");
  EXPECT_THAT(cause_from(parse_stl, square), HasSubstr("not an STL file"));
}

class FromFile : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder); }

  // Also holds that the case, once saved, has the same scene without the file.
  Body body_from(const std::string& name, const std::string& bytes, const std::string& keys) const {
    write_file_atomically(folder / name, bytes);
    const Case read = parse_case("format = 1\n[world]\ndt = 1\nduration = 1\n[[body]]\nname = 'a'\n" + keys,
                                 (folder / "a.toml").string());
    EXPECT_TRUE(parse_case(format_case(read), "elsewhere.toml").scene == read.scene);
    return read.scene.bodies.at(0);
  }

  static std::string box_vertices(const Vec3& half, const Vec3& centre, const Quat& turn = {}) {
    std::string text;
    for (int i = 0; i < 8; ++i) {
      const Vec3 v = centre + rotate(turn, {i % 2 == 0 ? half.x : -half.x, i % 4 < 2 ? half.y : -half.y,
                                            i < 4 ? half.z : -half.z});
      text += fmt::format("v {} {} {}\n", v.x, v.y, v.z);
    }
    return text;
  }

  std::filesystem::path folder =
      std::filesystem::temp_directory_path() / fmt::format("slipcheck shapes {}", getpid());
};

TEST_F(FromFile, AMeshIsWeldedAndScaled) {
  const Body mesh = body_from("A.STL", binary_stl({{0, 0, 0, 4, 0, 0, 4, 4, 0}, {0, 0, 0, 4, 4, 0, 0, 4, 0}}),
                              "shape = 'mesh'\nfile = 'A.STL'\nscale = 0.25");
  EXPECT_TRUE(mesh.points == (std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}));
  EXPECT_EQ(mesh.triangles, (std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}}));
}

TEST_F(FromFile, AHullGetsItsCentreAndAxesAndDoesNotTurn) {
  const Vec3 half{1, 2, 3};
  const Quat in_file = rotation({0.2, -0.3, 0.4});
  const Quat typed{0.6, 0, 0.8, 0};
  const Body hull = body_from(
      "a.obj", box_vertices(half, {500, 60, -70}, in_file) + "v 500 60 -70\n",
      "shape = 'hull'\nfile = 'a.obj'\nmass = 3\nposition = [1, 2, 3]\norientation = [0.6, 0, 0.8, 0]");
  EXPECT_LT(norm(hull.inertia - Vec3{13, 10, 5}), 1e-9);
  EXPECT_TRUE(hull.start.position == (Vec3{1, 2, 3}));
  ASSERT_EQ(hull.points.size(), 8);
  EXPECT_LT(norm(rotate(hull.start.orientation, hull.points[0]) - rotate(typed * in_file, half)), 1e-9);
}

TEST_F(FromFile, EqualMomentsKeepTheFilesAxes) {
  const Body cube = body_from("a.obj", box_vertices({1, 1, 1}, {5, 0, 0}, rotation({0.2, 0.3, 0.4})),
                              "shape = 'hull'\nfile = 'a.obj'\nmass = 3");
  EXPECT_TRUE(cube.start.orientation == Quat{});
  EXPECT_LT(norm(cube.inertia - Vec3{2, 2, 2}), 1e-12);
}

TEST_F(FromFile, TheFilesFrameStaysIfTheBodyIsStaticOrHasItsInertia) {
  for (const char* keys : {"motion = 'static'", "mass = 1\ninertia = [1, 1, 1]"}) {
    const Body hull = body_from("a.obj", box_vertices({1, 1, 1}, {0.5, 0, 0}),
                                std::string("shape = 'hull'\nfile = 'a.obj'\n") + keys);
    EXPECT_EQ(hull.points.at(0).x, 1.5);
  }
}

// Cubes of mass 1 and 8, 9 apart: I_x = 2/3 + 64/3, and I_y = I_z adds 1 × 8² + 8 × 1².
TEST_F(FromFile, ACompoundIsCentredFromItsObjectsOrItsParts) {
  const std::string faces = "f -8 -7 -5 -6\nf -4 -3 -1 -2\n";
  const std::string small = "o small\n" + box_vertices({1, 1, 1}, {}) + faces;
  const std::string large = "o large\n" + box_vertices({2, 2, 2}, {9, 0, 0}) + faces;
  for (const Body& toy : {body_from("a.obj", small + large, "shape = 'compound'\nmass = 9\nfile = 'a.obj'"),
                          body_from("a.obj", large,
                                    "shape = 'compound'\nmass = 9\npart = [{shape = 'box', half_extents = "
                                    "[1, 1, 1]}, {shape = 'hull', file = 'a.obj'}]")}) {
    ASSERT_EQ(toy.parts.size(), 2);
    EXPECT_LT(norm(toy.parts[0].position - Vec3{-8, 0, 0}), 1e-12);
    EXPECT_LT(norm(toy.inertia - Vec3{22, 94, 94}), 1e-10);
  }
}

TEST_F(FromFile, WhatIsProbablyNotMeantGetsAWarning) {
  write_file_atomically(folder / "a.obj", box_vertices({10, 20, 30}, {}, rotation({0.1, 0, 0})));
  const auto warnings_with = [&](const std::string& keys) {
    return parse_case(
               "format = 1\n[world]\ndt = 1\nduration = 1\n[[body]]\nname = 'a'\nshape = 'hull'\nfile = "
               "'a.obj'\nmass = 0.1\n" +
                   keys,
               (folder / "a.toml").string())
        .warnings;
  };
  EXPECT_THAT(warnings_with("scale = 0.001"), testing::IsEmpty());
  EXPECT_THAT(warnings_with(""), testing::ElementsAre(HasSubstr("millimetres")));
  EXPECT_THAT(warnings_with("scale = 0.001\n[[expect]]\nmeasure = 'a.tilt'\nvalue = 0\nabs = 1"),
              testing::ElementsAre(HasSubstr("5.73 degrees from the file's z axis")));
}

TEST_F(FromFile, AnotherKindOfFileIsNamed) {
  const auto refused_as = [](const char* cause) {
    return testing::ThrowsMessage<InputError>(HasSubstr(cause));
  };
  const std::string keys = "shape = 'mesh'\nfile = 'a.obj'";
  EXPECT_THAT([&] { body_from("a.obj", binary_stl({{}}), keys); }, refused_as("binary STL"));
  EXPECT_THAT([&] { body_from("a.obj", "version https://git-lfs", keys); }, refused_as("Git LFS pointer"));
}

TEST_F(FromFile, AFlatHullIsLaidToItsFile) {
  EXPECT_THAT([&] { body_from("a.obj", square, "shape = 'hull'\nfile = 'a.obj'\nmass = 1"); },
              testing::ThrowsMessage<InputError>(HasSubstr("a.toml:8: body.file: a.obj: the hull is flat")));
}

}  // namespace
}  // namespace slipcheck::geometry_file_test
