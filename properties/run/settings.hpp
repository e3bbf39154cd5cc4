#pragma once

// What the gate and the fuzzer share: their settings, the engine under test, and their threads.

#include <atomic>
#include <functional>
#include <string>

#include "properties/run/judge.hpp"

namespace slipcheck {

struct Progress {
  std::string activity;  // such as the name of a law
  double done = 0;       // from 0 to 1
  std::int64_t trials = 0;
  std::int64_t failures = 0;  // groups of them
};

Progress progress_of(const std::vector<Result>& results, const std::string& activity, double done);

struct Settings {
  std::uint64_t seed = CheckOptions{}.seed;
  std::int64_t trials = CheckOptions{}.trials;  // for each law, over all shards
  int jobs = 1;
  Shard shard;
  Judging judging;

  // The rest is optional.
  // A sound engine. Shrinking never turns a scene that it passes into one that it fails, which would
  // show a weakness of the law and not of the subject.
  EngineFactory control;
  EngineFactory reference;  // to play failures back beside
  const std::atomic<bool>* stop = nullptr;
  std::function<void(const Progress&)> progress;  // called by one thread at a time

  bool stopped() const { return stop != nullptr && *stop; }
};

struct Target {
  std::string spec;
  EngineFactory make;
  EngineInfo info;
};

// Calls `work` on `jobs` threads, each with an engine of its own, until it returns false on all of them.
// If it throws, the other threads stop too and the exception comes out here.
void work_in_parallel(const Target& target, int jobs, const std::function<bool(Subject&)>& work);

// Hands out the tasks 0 to count - 1 in order, and no more once the run is stopped.
void for_each_task(const Target& target, const Settings& settings, std::int64_t count,
                   const std::function<void(Subject&, std::int64_t)>& work);

}  // namespace slipcheck
