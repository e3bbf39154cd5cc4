#pragma once

// The values of a case's measures, from one engine at one step size.

#include <string>
#include <vector>

#include "scene/case.hpp"

namespace slipcheck {

struct Readings {
  std::vector<double> values;  // one for each measure; none if the run failed
  std::string failure;
  bool violation = false;
  bool erred = false;  // the engine crashed or timed out

  bool ok() const { return failure.empty(); }
};

// Runs `scene` over the same time in steps `refinement` times as short.
Readings take_readings(Engine& engine, const Scene& scene, const std::vector<Expectation>& measures,
                       int refinement = 1);

// Every component of every dynamic body's position, velocity and angular velocity at the end.
std::vector<Expectation> final_state_measures(const Scene& scene);

}  // namespace slipcheck
