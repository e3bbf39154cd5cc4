#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "accuracy/studies/test_rig.hpp"

namespace slipcheck::studies {
namespace {

constexpr double radius = 0.1;       // m
constexpr double k = 0.4;            // I / (m R²) of a solid ball
constexpr double forward_speed = 2;  // m/s
constexpr double falling_speed = 5;  // m/s: 25 mm a step, so that every gap closes in the first
constexpr int gaps = 10;
constexpr double gap_spacing = 0.002;  // m

// The relative error if the impact sticks with friction acting half the gap below the ball. The impulse
// is m v / (1 + arm² / (k R²)), and it adds itself times gap / 2 to the angular momentum m v R.
double midpoint_error(double gap) {
  const double arm = 1 + gap / (2 * radius);
  return (arm - 1) / (1 + arm * arm / k);
}

}  // namespace

void rolling_against_gap(const TestRig& rig, std::vector<Study>& studies) {
  Study& study = studies.emplace_back(Study{
      .name = "rolling-against-gap",
      .title = "Rolling error against gap",
      .method =
          "A ball of radius 0.1 m, thrown at 2 m/s without spin, lands at 5 m/s with μ = 1. It must end up "
          "rolling at 5/7 of 2 m/s, however far from the floor it starts the step of 5 ms in which "
          "it lands.",
      .x = {"gap (mm)"},
      .y = {"error of the rolling speed (%)"},
  });

  StudySeries measured, midpoint{"friction that acts midway across the gap", true};
  for (int i = 0; i < gaps; ++i) {
    const double gap = i * gap_spacing;
    Body body = ball(radius);
    body.start.position.z += gap;
    body.start.velocity = {forward_speed, 0, -falling_speed};
    Scene scene = rig.on_floor(body, 60);
    scene.world.friction = 1;
    const double speed = simulate(*rig.engine, scene).states.back()[1].velocity.x;
    measured.x.push_back(gap * millimetres);
    measured.y.push_back(100 * (speed * (1 + k) / forward_speed - 1));
    midpoint.y.push_back(100 * midpoint_error(gap));
  }
  midpoint.x = measured.x;
  study.series = {measured, midpoint};

  const auto worst = std::ranges::max_element(measured.y, {}, [](double error) { return std::abs(error); });
  const auto [least, most] = std::ranges::minmax(measured.y);
  if (std::abs(*worst) < 0.01) {
    study.finding = "Within 0.01 % at every gap.";
  } else if (most - least < 0.01) {
    study.finding = fmt::format("Off by {:+.2f} % at every gap.", *worst);
  } else {
    study.finding = fmt::format("Off by up to {:+.2f} %, at a gap of {:.0f} mm.", *worst,
                                measured.x[worst - measured.y.begin()]);
  }
}

}  // namespace slipcheck::studies
