// The reference beside Siconos' Gauss-Seidel solver. Both start cold, and neither reads files in the loop.

#include <benchmark/benchmark.h>

#include <deque>

#include "reference/fclib/fclib.hpp"
#include "reference/tests/scenes.hpp"
#include "reference/tests/siconos_peer.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::reference {
namespace {

constexpr double fclib_goal = 1e-10;

// A box on a plane: at rest, held on a slope, sliding, sliding and spinning, and landing while it turns.
std::vector<Scene> box_scenes() {
  Scene slope = slab_scene({});
  slope.world.gravity = {2, 1, -9.5};
  return {slab_scene({}), slope, slab_scene({1, 0.3, 0}), slab_scene({0.3, 0.1, 0}, {0, 0, 3}),
          slab_scene({0.2, 0.1, -1}, {1, 2, 0.5})};
}

// Empty, after an error, if they are not there.
std::vector<LocalProblem> public_problems(benchmark::State& state) {
  std::vector<LocalProblem> problems;
  try {
    for (const char* name :
         {"Box_Stacks-i0122-82-5", "Capsules-i125-1213", "LMGC_100_PR_PerioBox-i00361-60-03000",
          "LMGC_GlobalFrictionContactProblem00046", "Spheres-i099-356-679"}) {
      problems.push_back(read_fclib(SLIPCHECK_SOURCE_DIR "/../shared/fclib/" + std::string(name) + ".hdf5"));
    }
  } catch (const InputError& error) {
    state.SkipWithError(error.what());
    return {};
  }
  return problems;
}

// Siconos measures its error otherwise, so it may end up to ten times above what it was asked for.
void time_siconos(benchmark::State& state, const std::vector<LocalProblem>& problems, double tolerance) {
  std::deque<SiconosPeer> peers(problems.begin(), problems.end());
  std::vector<std::vector<double>> answers(problems.size());
  while (state.KeepRunning()) {
    for (std::size_t i = 0; i < peers.size(); ++i) answers[i] = peers[i].solve(tolerance, 100'000);
  }
  for (std::size_t i = 0; i < problems.size(); ++i) {
    if (!(fclib_residual(problems[i], answers[i]) <= 10 * tolerance)) state.SkipWithError("Siconos stalled");
  }
}

void box_ours(benchmark::State& state) {
  std::vector<RowProblem> problems;
  for (const Scene& scene : box_scenes()) problems.push_back(first_problem(scene));
  while (state.KeepRunning()) {
    for (const RowProblem& problem : problems) {
      if (certify(problem, {}).certificate > certificate_goal)
        return state.SkipWithError("a box was not certified");
    }
  }
}

void box_siconos(benchmark::State& state) {
  std::vector<LocalProblem> problems;
  for (const Scene& scene : box_scenes()) problems.push_back(problem_of_step(scene, 0));
  time_siconos(state, problems, 1e-14);
}

void fclib_ours(benchmark::State& state) {
  const std::vector<LocalProblem> problems = public_problems(state);
  while (state.KeepRunning()) {
    for (const LocalProblem& problem : problems) {
      if (solve_fclib(problem, fclib_goal, 600).residual > fclib_goal)
        return state.SkipWithError("a problem was not solved");
    }
  }
}

void fclib_siconos(benchmark::State& state) { time_siconos(state, public_problems(state), fclib_goal); }

BENCHMARK(box_ours)->Name("box/slipcheck");
BENCHMARK(box_siconos)->Name("box/siconos");
BENCHMARK(fclib_ours)->Name("fclib/slipcheck");
BENCHMARK(fclib_siconos)->Name("fclib/siconos");

}  // namespace
}  // namespace slipcheck::reference
