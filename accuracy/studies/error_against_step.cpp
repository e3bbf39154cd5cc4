#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "accuracy/studies/test_rig.hpp"

namespace slipcheck::studies {
namespace {

// The ball would slide for 2 v / (7 μ g) = 0.29 s, so the motion is smooth throughout.
constexpr double launch_speed = 5;  // m/s
constexpr double duration = 0.16;   // s

// The least-squares slope of log y against log x.
double fitted_order(const StudySeries& series) {
  const auto count = static_cast<double>(series.x.size());
  const double mean = std::transform_reduce(series.x.begin(), series.x.end(), 0.0, std::plus(),
                                            [](double x) { return std::log(x); }) /
                      count;
  double covariance = 0, variance = 0;
  for (std::size_t i = 0; i < series.x.size(); ++i) {
    const double offset = std::log(series.x[i]) - mean;
    covariance += offset * std::log(series.y[i]);
    variance += offset * offset;
  }
  return covariance / variance;
}

}  // namespace

void error_against_step(const TestRig& rig, std::vector<Study>& studies) {
  Study& study = studies.emplace_back(Study{
      .name = "error-against-step",
      .title = "Error against step size",
      .method = "A ball slides for 0.16 s from 5 m/s with μ = 0.5, and its distance is compared with v t − μ "
                "g t²/2. The order is the fitted slope.",
      .x = {"step (ms)", true},
      .y = {"error of the distance (mm)", true},
  });

  StudySeries measured, euler{"semi-implicit Euler: μ g t h/2", true};
  for (const int steps : {320, 160, 80, 40, 20, 10}) {
    Body body = ball(0.125);
    body.start.velocity.x = launch_speed;
    Scene scene = rig.on_floor(body, steps);
    scene.world.dt = duration / steps;
    const double slowing = scene.world.friction * gravity;
    const double exact = (launch_speed - slowing * duration / 2) * duration;
    const double distance = simulate(*rig.engine, scene).states.back()[1].position.x;
    measured.x.push_back(1000 * scene.world.dt);
    measured.y.push_back(millimetres * std::max(std::abs(distance - exact), rig.ulp(exact)));
    euler.y.push_back(millimetres * slowing * duration * scene.world.dt / 2);
  }
  euler.x = measured.x;
  study.series = {measured, euler};

  const double order = fitted_order(measured);
  const std::string finest =
      fmt::format("{} mm at a step of {} ms", rough(measured.y.front()), rough(measured.x.front()));
  study.finding = std::abs(order) < 0.05 ? fmt::format("Order 0: still {}.", finest)
                                         : fmt::format("Order {:.1f}; {}.", order, finest);
}

}  // namespace slipcheck::studies
