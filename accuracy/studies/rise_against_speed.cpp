#include <fmt/format.h>

#include <algorithm>

#include "accuracy/studies/test_rig.hpp"

namespace slipcheck::studies {

double rise_of_slab(const TestRig& rig, Engine& engine, double speed) {
  Body body = slab();
  body.start.velocity.x = speed;
  double rise = 0;
  for (const Frame& frame : simulate(engine, rig.on_floor(body, 60)).states) {
    rise = std::max(rise, frame[1].position.z - body.start.position.z);
  }
  return rise * millimetres;
}

void rise_against_speed(const TestRig& rig, std::vector<Study>& studies) {
  Study& study = studies.emplace_back(Study{
      .name = "rise-against-speed",
      .title = "Rise against sliding speed",
      .method = "A slab is launched along the floor with μ = 0.5 and watched for 0.3 s, at a step of 5 ms. "
                "Rigid contact keeps it flat. A contact model that feeds slip into the normal force throws "
                "it into the air.",
      .x = {"launch speed (m/s)", true},
      .y = {"greatest rise (mm)"},
  });

  StudySeries measured{.x = {0.1, 0.2, 0.5, 1, 1.5, 2, 3, 5, 7, 10}};
  for (const double speed : measured.x) measured.y.push_back(rise_of_slab(rig, *rig.engine, speed));
  study.series = {measured};

  const auto worst = std::ranges::max_element(measured.y);
  study.finding = *worst < 0.1 ? "Stays within 0.1 mm of the floor at every speed."
                               : fmt::format("Rises {} mm at {} m/s.", rough(*worst),
                                             measured.x[worst - measured.y.begin()]);
}

}  // namespace slipcheck::studies
