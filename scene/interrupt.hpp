#pragma once

// How Ctrl-C reaches the built-in solvers in the middle of a long scene.

#include <atomic>

#include "slipcheck/engine.hpp"

namespace slipcheck {

// Set by the command line's signal handler, for as long as that command runs.
inline std::atomic<bool> stop_requested = false;

// Scenes of the size that laws draw always run to their end, so a stopped campaign counts whole trials.
inline bool should_abandon(const Scene& scene) {
  constexpr double most_body_steps = 10000;
  return stop_requested && static_cast<double>(scene.bodies.size()) * scene.world.steps > most_body_steps;
}

inline Outcome abandoned() { return {.status = Outcome::Status::undecided, .reason = "interrupted"}; }

}  // namespace slipcheck
