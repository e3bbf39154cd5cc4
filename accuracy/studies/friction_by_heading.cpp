#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "accuracy/studies/test_rig.hpp"

namespace slipcheck::studies {
namespace {

constexpr int headings = 72;
constexpr double throw_speed = 1;  // m/s: it stops in 41 steps, or 58 if friction is √2 too weak
constexpr int steps = 64;

// The energy lost over the distance covered, as a multiple of Coulomb's μ m g. The distance is the
// trapezoid sum of the velocities, which has none of the integrator's half-step lag.
double effective_friction(const Scene& scene, const Trajectory& run) {
  const auto level_velocity = [&](int step) {
    const Vec3& v = run.states[step][1].velocity;
    return Vec3{v.x, v.y, 0};
  };
  Vec3 path;
  for (int step = 0; step < steps; ++step)
    path += scene.world.dt / 2 * (level_velocity(step) + level_velocity(step + 1));
  if (norm(path) == 0) throw NoData("the slab did not move");
  const double lost = (throw_speed * throw_speed - dot(level_velocity(steps), level_velocity(steps))) / 2;
  return lost / (scene.world.friction * gravity * norm(path));
}

}  // namespace

void friction_by_heading(const TestRig& rig, std::vector<Study>& studies) {
  Study& study = studies.emplace_back(Study{
      .name = "friction-by-heading",
      .title = "Friction by heading",
      .method =
          "A slab is launched at 1 m/s in each direction, at a step of 5 ms. The radius is the friction "
          "that its stopping distance implies, over μ. A friction cone gives the dashed unit circle; a "
          "pyramid gives corners.",
      .kind = Study::Kind::polar,
      .x = {"heading (degrees)"},
      .y = {"friction over μ"},
  });

  StudySeries measured;
  for (int i = 0; i < headings; ++i) {
    const double angle = 2 * std::numbers::pi * i / headings;
    Body body = slab();
    body.start.velocity = throw_speed * Vec3{std::cos(angle), std::sin(angle), 0};
    const Scene scene = rig.on_floor(body, steps);
    measured.x.push_back(360.0 * i / headings);
    measured.y.push_back(effective_friction(scene, simulate(*rig.engine, scene)));
  }
  study.series = {measured, {"Coulomb's law", true, measured.x, std::vector<double>(headings, 1)}};

  const auto [least, most] = std::ranges::minmax(measured.y);
  study.finding = most - least < 0.01 ? fmt::format("{:.2f} μ in every direction.",
                                                    std::abs(most) < 0.005 ? 0 : (least + most) / 2)
                                      : fmt::format("From {:.2f} μ to {:.2f} μ, by direction.", least, most);
}

}  // namespace slipcheck::studies
