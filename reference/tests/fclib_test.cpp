#include "reference/fclib/fclib.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <random>

#include "reference/fclib/hdf5.hpp"
#include "reference/fclib/isolate.hpp"
#include "reference/tests/scenes.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::reference {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;
using Ints = std::vector<int>;
using Reals = std::vector<double>;

const std::filesystem::path public_problems = SLIPCHECK_SOURCE_DIR "/../shared/fclib";

LocalProblem read_bytes(const std::string& bytes) {
  struct Scratch {
    std::filesystem::path file = testing::TempDir() + "slipcheck problem " + std::to_string(getpid());
    ~Scratch() { unlink(file.c_str()); }
  } const scratch;
  std::ofstream(scratch.file, std::ios::binary) << bytes;
  return read_fclib(scratch.file);
}

template <class Work>
std::string refusal(const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

// `layout` is FCLib's nz, but any positive value stands for triplets, which get some padding.
void add_matrix(Datasets& file, const std::string& path, const std::vector<Reals>& rows, int layout) {
  const int m = static_cast<int>(rows.size()), n = static_cast<int>(rows[0].size());
  const bool by_row = layout == -2;
  Ints starts{0}, outers, inners;
  Reals values;
  for (int outer = 0; outer < (by_row ? m : n); ++outer) {
    for (int inner = 0; inner < (by_row ? n : m); ++inner) {
      const double value = by_row ? rows[outer][inner] : rows[inner][outer];
      if (value == 0) continue;
      outers.push_back(outer);
      inners.push_back(inner);
      values.push_back(value);
    }
    starts.push_back(static_cast<int>(values.size()));
  }
  outers.push_back(-7);
  inners.push_back(1000);
  values.push_back(NAN);
  file[path + "/m"] = Ints{m};
  file[path + "/n"] = Ints{n};
  file[path + "/nz"] = Ints{layout < 0 ? layout : starts.back()};
  file[path + "/p"] = layout < 0 ? starts : outers;
  file[path + "/i"] = inners;
  file[path + "/x"] = values;
}

// Slides along x, and W is not symmetric: u_n = 2 r_n + r_x - 3 = 0 with r_x = -r_n / 2.
Datasets local_file(int layout = -2) {
  Datasets file{{"fclib_local/spacedim", Ints{3}},
                {"fclib_local/vectors/mu", Reals{0.5}},
                {"fclib_local/vectors/q", Reals{-3, 10, 0}}};
  add_matrix(file, "fclib_local/W", {{2, 1, 0}, {0, 1, 0}, {0, 0, 1}}, layout);
  return file;
}

// Sticks, so v = (0, 0, 1) on the contact's freedoms and r = M v - f there. The fourth is free and coupled.
Datasets global_file(int layout = 1) {
  Datasets file{{"fclib_global/spacedim", Ints{3}},
                {"fclib_global/vectors/mu", Reals{1}},
                {"fclib_global/vectors/f", Reals{1, 0, -4, 3}},
                {"fclib_global/vectors/w", Reals{-1, 0, 0}}};
  add_matrix(file, "fclib_global/M", {{2, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, 2, 1}, {0, 0, 1, 2}}, layout);
  add_matrix(file, "fclib_global/H", {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {0, 0, 0}}, layout);
  return file;
}

Reals solved(const Datasets& file) { return solve_fclib(read_bytes(encode_datasets(file)), 1e-14, 10).r; }

TEST(Fclib, ReadsBothFormsInEveryLayout) {
  for (const int layout : {-2, -1, 1}) {
    EXPECT_THAT(solved(local_file(layout)), Pointwise(DoubleNear(1e-12), Reals{2, -1, 0})) << layout;
    EXPECT_THAT(solved(global_file(layout)), Pointwise(DoubleNear(1e-12), Reals{7, -1, 0})) << layout;
  }
}

// H picks freedoms 3, 0 and 1, and M^-1 there is the identity but for the entry (0, 1), which is -2.
TEST(Fclib, ReadsTripletsEitherWayRoundWhereTheSizesTell) {
  Datasets rows_in_i = global_file();
  add_matrix(rows_in_i, "fclib_global/M", {{1, 2, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}, 1);
  add_matrix(rows_in_i, "fclib_global/H", {{0, 1, 0}, {0, 0, 1}, {0, 0, 0}, {1, 0, 0}}, 1);
  Datasets rows_in_p = rows_in_i;
  for (const std::string matrix : {"fclib_global/M", "fclib_global/H"})
    std::swap(rows_in_p.at(matrix + "/p"), rows_in_p.at(matrix + "/i"));
  for (Datasets file : {rows_in_i, rows_in_p}) {
    file["fclib_global/vectors/f"] = Reals{1, 5, 0, 3};
    // q = w + H' M^-1 f
    EXPECT_THAT(read_bytes(encode_datasets(file)).q,
                Pointwise(DoubleNear(1e-12), Reals{3 - 1, 1 - 2 * 5, 5}));
  }

  rows_in_p["fclib_global/H/i"] = Ints{0, 1, 3};
  EXPECT_THAT(refusal([&] { read_bytes(encode_datasets(rows_in_p)); }), HasSubstr("H/p[0] is 3"));
}

TEST(Fclib, SolvesPlanarAndFrictionlessContacts) {
  Datasets file{{"fclib_local/spacedim", Ints{2}},
                {"fclib_local/vectors/mu", Reals{0.5, 0}},
                {"fclib_local/vectors/q", Reals{-2, 5, -3, 5}}};
  add_matrix(file, "fclib_local/W", {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}, -1);
  EXPECT_THAT(solved(file), Pointwise(DoubleNear(1e-12), Reals{2, -1, 3, 0}));
}

TEST(Fclib, TheResidualFollowsItsDefinition) {
  const LocalProblem problem = read_bytes(encode_datasets(local_file()));
  // At r = 0, r - u - (5, 0, 0) = (-2, -10, 0), whose projection is 2.4 (1, -0.5, 0).
  EXPECT_NEAR(fclib_residual(problem, {0, 0, 0}), 2.4 * std::sqrt(1.25 / 109), 1e-15);
  EXPECT_LT(fclib_residual(problem, {2, -1, 0}), 1e-15);
}

TEST(Fclib, ReportsTheResidualOfAProblemWithoutSolution) {
  const LocalProblem problem{.w = SparseRows<double>(3), .q = {-1, 0, 0}, .mu = {0.5}};
  EXPECT_EQ(solve_fclib(problem, 1e-12, 10).residual, 1);
}

TEST(Fclib, RefusesWithTheReason) {
  const auto with = [](Datasets file, const std::string& path, const Datasets::mapped_type& value) {
    file[path] = value;
    return refusal([&] { read_bytes(encode_datasets(file)); });
  };
  const Datasets local = local_file(), global = global_file();
  EXPECT_THAT(with({}, "other", Ints{1}), HasSubstr("not an FCLib problem"));
  EXPECT_THAT(with({}, "fclib_global_rolling/spacedim", Ints{5}), HasSubstr("rolling friction"));
  EXPECT_THAT(with({}, "fclib_local/spacedim", Ints{3}), HasSubstr("fclib_local/vectors/mu is missing"));
  EXPECT_THAT(with(local, "fclib_local/spacedim", Ints{4}),
              HasSubstr("spacedim[0] is 4; expected a whole number from 2 to 3"));
  EXPECT_THAT(with(local, "fclib_local/V/m", Ints{1}), HasSubstr("equality constraints"));
  EXPECT_THAT(with(local, "fclib_local/vectors/mu", Reals{-1}), HasSubstr("negative friction"));
  EXPECT_THAT(with(local, "fclib_local/vectors/mu", "text"), HasSubstr("must hold numbers"));
  EXPECT_THAT(with(local, "fclib_local/vectors/q", Reals{1, 2}), HasSubstr("q has 2 values"));
  EXPECT_THAT(with(local, "fclib_local/vectors/q", Reals{1, NAN, 2}), HasSubstr("q[1] is nan"));
  EXPECT_THAT(with(local, "fclib_local/W/m", Ints{2'000'000'000}),
              HasSubstr("m[0] is 2000000000; expected 3"));
  EXPECT_THAT(with(local, "fclib_local/W/nz", Ints{-3}), HasSubstr("nz[0] is -3"));
  EXPECT_THAT(with(local, "fclib_local/W/p", Ints{0, 2, 1, 4}), HasSubstr("p[2] is 1"));
  EXPECT_THAT(with(local, "fclib_local/W/i", Ints{0, 1, 3, 2}), HasSubstr("i[2] is 3"));
  EXPECT_THAT(with(local, "fclib_local/W/x", Reals{1}), HasSubstr("x has 1 values"));
  EXPECT_THAT(with(global, "fclib_global/M/x", Reals(6, 1.0)), HasSubstr("M is singular"));
  EXPECT_THAT(refusal([] { read_bytes("text"); }), HasSubstr("not an HDF5 file"));
  EXPECT_THAT(refusal([] { read_fclib("absent.hdf5"); }),
              HasSubstr("absent.hdf5: cannot read it: No such file"));
  EXPECT_THAT(refusal([] { read_fclib(testing::TempDir()); }), HasSubstr("not a regular file"));
  EXPECT_THAT(refusal([&] { read_bytes(encode_datasets(local).substr(0, 3000)); }), HasSubstr("cut short"));
}

TEST(SlowFclib, RefusesAnOversizedDataset) {
  Datasets file = local_file();
  file["fclib_local/W/i"] = Ints(most_dataset_values + 1);
  EXPECT_THAT(refusal([&] { read_bytes(encode_datasets(file)); }), HasSubstr("the limit is 20000000"));
}

TEST(SlowFclib, SurvivesCorruptedFiles) {
  const std::string sound = encode_datasets(global_file());
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 200; ++trial) {
    std::string bytes = sound;
    for (int flip = 0; flip < 20; ++flip) bytes[random() % bytes.size()] = static_cast<char>(random());
    refused += refusal([&] { solve_fclib(read_bytes(bytes), 1e-12, 1); }) == "accepted" ? 0 : 1;
  }
  EXPECT_GT(refused, 100);
}

TEST(Fclib, ADeadReaderIsNoResult) {
  EXPECT_EQ(run_isolated([] { return std::string("whole"); }), "whole");
  EXPECT_EQ(run_isolated([] { return std::to_string(std::raise(SIGKILL)); }), std::nullopt);
}

TEST(Export, GivesTheStepsProblem) {
  // The slab slides until step 20 and rests after it.
  Scene scene = slab_scene({20 * 0.5 * 9.81 * 0.005, 0, 0}, {}, 30);
  scene.bodies.push_back(ball(0.1, {{5, 0, 0.1}}, 2));
  scene.pairs = {{.bodies = {0, 2}, .friction = 0}};
  for (const int step : {0, 19, 25}) {
    const LocalProblem problem = read_bytes(encode_fclib(problem_of_step(scene, step), "title", ""));
    ASSERT_EQ(problem.mu, (Reals{0.5, 0.5, 0.5, 0.5, 0}));
    const Reals r = solve_fclib(problem, 1e-14, 10).r;
    const double weight = 9.81 * 0.005;
    EXPECT_NEAR(r[0] + r[3] + r[6] + r[9], weight, 1e-12);
    EXPECT_NEAR(r[1] + r[4] + r[7] + r[10], step < 20 ? -0.5 * weight : 0, 1e-12);
    EXPECT_NEAR(r[12], 2 * weight, 1e-12);
  }
}

TEST(Export, RefusesWhatItCannotExpress) {
  Scene scene = slab_scene({0, 0, 10}, {}, 30);
  EXPECT_THAT(refusal([&] { problem_of_step(scene, 30); }), HasSubstr("steps 0 to 29"));
  EXPECT_THAT(refusal([&] { problem_of_step(scene, 29); }), HasSubstr("no contacts"));
  // A plane that rises under a roof crushes the ball between them.
  Scene crushed = scene_of({floor_plane(), ball(0.1, {{0, 0, 0.1}}), box({1, 1, 0.1}, {{0, 0, 0.3}})}, 2);
  crushed.bodies[0].motion = Motion::kinematic;
  crushed.bodies[0].start.velocity.z = 1;
  crushed.bodies[2].motion = Motion::fixed;
  EXPECT_THAT(refusal([&] { problem_of_step(crushed, 1); }),
              HasSubstr("no impulses that obey the contact law"));
  scene.world.spinning_friction = 0.01;
  EXPECT_THAT(refusal([&] { problem_of_step(scene, 0); }), HasSubstr("spinning_friction"));
  std::swap(scene.world.spinning_friction, scene.world.rolling_friction);
  EXPECT_THAT(refusal([&] { problem_of_step(scene, 0); }), HasSubstr("rolling_friction"));
}

TEST(SlowPublicProblems, AreAllSolved) {
  if (!std::filesystem::exists(public_problems)) GTEST_SKIP() << public_problems << " does not exist";
  for (const char* name : {"Box_Stacks-i0122-82-5", "Capsules-i125-1213",
                           "LMGC_100_PR_PerioBox-i00361-60-03000", "LMGC_GlobalFrictionContactProblem00046",
                           "Spheres-i099-356-679", "spheres-in-a-box-98-i10000-256-10"}) {
    const LocalProblem problem = read_fclib(public_problems / (std::string(name) + ".hdf5"));
    const FclibSolution solution = solve_fclib(problem, 1e-12, 600);
    EXPECT_LE(fclib_residual(problem, solution.r), 1e-12) << name;
  }
  EXPECT_THAT(refusal([] { read_fclib(public_problems / "Chute-ndof-768-nc-4-3.hdf5"); }),
              HasSubstr("rolling friction"));
}

}  // namespace
}  // namespace slipcheck::reference
