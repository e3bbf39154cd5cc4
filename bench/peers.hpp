#pragma once

// The engines that the float solver is timed against, each set up as its makers advise for speed, with
// ten velocity sweeps and without sleeping or damping.

#include <memory>

#include "slipcheck/engine.hpp"

namespace slipcheck::bench {

// The share of a box's smallest half extent by which a peer rounds its edges, unless it sets its own.
constexpr double peer_box_rounding = 0.01;

// One scene, set up in an engine.
class TimedEngine {
 public:
  virtual ~TimedEngine() = default;

  virtual void step() = 0;
  virtual Frame states() const = 0;
};

std::unique_ptr<TimedEngine> timed_jolt(const Scene& scene, int threads);
std::unique_ptr<TimedEngine> timed_bullet(const Scene& scene);

}  // namespace slipcheck::bench
