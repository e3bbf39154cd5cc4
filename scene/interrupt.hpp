#pragma once

// How work inside this process is watched, and ended early by a signal or a time limit.
//
// Whoever can give up a piece of work holds an Interruptible around it and catches Interrupted. The loops
// below call `checkpoint`. Outside an Interruptible that does nothing, so a Simulation never throws.

#include <atomic>
#include <chrono>
#include <limits>
#include <optional>
#include <string>

#include "slipcheck/engine.hpp"

namespace slipcheck {

// The command line sets these two for as long as its command runs.
inline std::atomic<bool> stop_requested = false;
// s, for each Interruptible. There is none unless the user asks, so that no verdict depends on the machine.
constexpr double no_time_limit = std::numeric_limits<double>::infinity();
inline std::atomic<double> time_limit = no_time_limit;

// Not a std::exception, which would be taken for a fault of the engine or the law that it passes through.
struct Interrupted {
  bool timed_out = false;  // or else a stop was requested
};

// Throws Interrupted if this thread's work is to end. Cheap enough to call every few microseconds.
void checkpoint();

struct SceneProgress {
  const char* engine = "";
  int step = 0;  // the one being taken, from 1
  int steps = 0;
  double seconds = 0;  // since the scene's start
};

// Of the scenes that built-in engines are running on any thread, the one that began first.
std::optional<SceneProgress> oldest_scene();

class Interruptible {
 public:
  explicit Interruptible(double limit = time_limit);
  // For a scene on a built-in engine, which `oldest_scene` then knows.
  Interruptible(const char* engine, int steps);
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();

  // Also a checkpoint.
  void begin_step(int step);

  // As from an engine that is a process of its own: `undecided` after a stop, and `error` after a timeout.
  Outcome outcome_of(const Interrupted& interruption) const;

 private:
  friend void checkpoint();
  friend std::optional<SceneProgress> oldest_scene();

  double seconds() const;

  Interruptible* outer_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double limit_;  // s
  const char* engine_ = nullptr;
  int steps_ = 0;
  std::atomic<int> step_ = 1;
};

}  // namespace slipcheck
