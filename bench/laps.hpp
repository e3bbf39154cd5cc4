#pragma once

// The least time that each part of a benchmark took in any repetition. On a shared machine a neighbour slows
// a core by half for seconds at a time, which decides a median of whole runs but seldom hits a step each
// time.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <vector>

namespace slipcheck::bench {

class Laps {
 public:
  // `work` must be the same for the same `lap` in every repetition.
  template <class Work>
  void time(std::size_t lap, const Work& work) {
    const Times start = now();
    work();
    const Times end = now();
    least_.resize(std::max(least_.size(), lap + 1));
    least_[lap] = {std::min(least_[lap].cpu, end.cpu - start.cpu),
                   std::min(least_[lap].wall, end.wall - start.wall)};
  }

  // Sets the counters "least_cpu" and "least_wall", in seconds an iteration, from the repetitions so far.
  void report(benchmark::State& state, std::size_t iterations_a_lap = 1) const {
    Times sum{0, 0};
    for (const Times& lap : least_) sum = {sum.cpu + lap.cpu, sum.wall + lap.wall};
    const auto iterations = static_cast<double>(least_.size() * iterations_a_lap);
    state.counters["least_cpu"] = sum.cpu / iterations;
    state.counters["least_wall"] = sum.wall / iterations;
  }

 private:
  struct Times {
    double cpu = HUGE_VAL, wall = HUGE_VAL;  // s
  };

  static double seconds_on(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }
  static Times now() { return {seconds_on(CLOCK_THREAD_CPUTIME_ID), seconds_on(CLOCK_MONOTONIC)}; }

  std::vector<Times> least_;
};

}  // namespace slipcheck::bench
