#pragma once

// What the gate and the fuzzer share: their settings and the engine under test.

#include <atomic>
#include <functional>
#include <span>
#include <string>

#include "properties/result/record.hpp"

namespace slipcheck {

struct Progress {
  std::string activity;  // such as the name of a law
  double done = 0;       // from 0 to 1
  std::int64_t trials = 0;
  std::int64_t failures = 0;  // groups of them
};

Progress progress_of(std::span<const Result> results, const std::string& activity, double done);

struct Settings {
  std::uint64_t seed = CheckOptions{}.seed;
  std::int64_t trials = CheckOptions{}.trials;  // for each law of cost 1, over all shards
  int jobs = 1;
  Shard shard;
  Judging judging;

  // The rest is optional.
  // A sound engine. Shrinking never turns a scene that it passes into one that it fails, which would
  // show a weakness of the law and not of the engine under test.
  EngineFactory control;
  EngineFactory reference;   // to play failures back beside
  EngineFactory old_engine;  // of `diff`: what a shrunk regression must not fail on
  const std::atomic<bool>* stop = nullptr;
  std::function<void(const Progress&)> progress;  // called by one thread at a time

  std::int64_t trials_of(const Law& law) const { return (trials + law.cost - 1) / law.cost; }
  bool stopped() const { return stop != nullptr && *stop; }
};

struct EngineUnderTest {
  std::string spec;  // as the user typed it
  EngineFactory make;
  EngineInfo info;
};

// The same engine, but trials are drawn for `info`, which declares no more than it does.
EngineUnderTest declaring(const EngineUnderTest& target, const EngineInfo& info);

}  // namespace slipcheck
