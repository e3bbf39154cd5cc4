#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "accuracy/studies/test_rig.hpp"

namespace slipcheck::studies {
namespace {

constexpr int timings = 3;  // the fastest counts, as the one least disturbed

std::unique_ptr<Engine> with_iterations(const TestRig& rig, int count) {
  if (!rig.configured.model || !rig.configured.options) return rig.variant("iterations", count);
  SolverOptions options = *rig.configured.options;
  options.iterations = count;
  return make_float_engine(*rig.configured.model, options);
}

struct Cost {
  double error = 0;                // mm
  double microseconds = HUGE_VAL;  // a step
};

Cost cost_of(const TestRig& rig, Engine& engine, const Scene& scene) {
  const Vec3& start = scene.bodies.back().start.position;
  Cost cost{millimetres * rig.ulp(start.z)};
  for (int i = 0; i < timings; ++i) {
    const auto began = std::chrono::steady_clock::now();
    const Trajectory run = simulate(engine, scene);
    const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - began;
    cost.microseconds = std::min(cost.microseconds, took.count() / scene.world.steps);
    for (const Frame& frame : run.states) {
      cost.error = std::max(cost.error, millimetres * norm(frame.back().position - start));
    }
  }
  return cost;
}

}  // namespace

void error_against_iterations(const TestRig& rig, std::vector<Study>& studies) {
  const std::vector<int> counts{1, 3, 10, 30, 100, 200};
  if (!with_iterations(rig, counts.front())) return;
  const StudyAxis error_axis{"greatest movement of the top (mm)", true};
  studies = {
      {.name = "error-against-iterations",
       .title = "Error against iterations",
       .method =
           "Five bodies of 0.25 m stand in a stack for 0.3 s, the top one ten times as heavy as the others. "
           "It should not move. Errors below one rounding of its height are drawn at that value.",
       .x = {"iterations a step", true},
       .y = error_axis},
      {.name = "error-against-run-time",
       .title = "Error against run time",
       .method =
           "The same runs, by the best of three timings. An engine in another process also pays for writing "
           "its states as text, so compare the points of a curve, and not one engine with another.",
       .x = {"run time (µs a step)", true},
       .y = error_axis}};

  const Scene scene = rig.stack(5, 10, 60);
  StudySeries by_count, by_time;
  for (const int count : counts) {
    const std::unique_ptr<Engine> engine = with_iterations(rig, count);
    if (!engine) throw NoData("the engine refused an iteration count");
    const Cost cost = cost_of(rig, *engine, scene);
    by_count.x.push_back(count);
    by_count.y.push_back(cost.error);
    by_time.x.push_back(cost.microseconds);
  }
  by_time.y = by_count.y;
  studies[0].series = {by_count};
  studies[1].series = {by_time};

  const auto at_ten = std::ranges::find(counts, 10) - counts.begin();
  const auto [least, most] = std::ranges::minmax(by_count.y);
  studies[0].finding = most < 1.01 * least
                           ? fmt::format("{} mm, whatever the count.", rough(most))
                           : fmt::format("{} mm at 10 iterations, {} mm at {}.", rough(by_count.y[at_ten]),
                                         rough(by_count.y.back()), counts.back());
  studies[1].finding =
      fmt::format("{} mm for {} µs a step, {} mm for {} µs.", rough(by_time.y[at_ten]),
                  rough(by_time.x[at_ten]), rough(by_time.y.back()), rough(by_time.x.back()));
}

}  // namespace slipcheck::studies
