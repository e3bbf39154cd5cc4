// Whole steps with collision: the float solver beside Jolt and Bullet.

#include <benchmark/benchmark.h>
#include <malloc.h>

#include "bench/benchmarks.hpp"
#include "bench/laps.hpp"
#include "bench/peers.hpp"
#include "bench/scenes.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck::bench {
namespace {

using MakeTimedEngine = std::function<std::unique_ptr<TimedEngine>(const Scene&)>;

constexpr int sweeps = 10;  // the default of both peers

class TimedFloat final : public TimedEngine {
 public:
  explicit TimedFloat(std::unique_ptr<Simulation> simulation) : simulation_(std::move(simulation)) {}

  void step() override { simulation_->step(); }
  Frame states() const override { return simulation_->states(); }

 private:
  std::unique_ptr<Simulation> simulation_;
};

MakeTimedEngine ours(int threads, FrictionModel friction = FrictionModel::cone) {
  return [=](const Scene& scene) {
    return std::make_unique<TimedFloat>(
        make_float_simulation(scene, {.friction = friction}, {.iterations = sweeps, .threads = threads}));
  };
}

MakeTimedEngine jolt(int threads) {
  return [=](const Scene& scene) { return timed_jolt(scene, threads); };
}

double heap_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

// A solver that lets bodies through the floor has less to do, so its time would mean nothing.
bool stayed_on_the_floor(const Scene& scene, const Frame& frame) {
  for (std::size_t body = 0; body < frame.size(); ++body) {
    if (scene.bodies[body].motion == Motion::dynamic && !(frame[body].position.z > 0)) return false;
  }
  return true;
}

// One iteration is one step, and a run is the whole scene.
void time_steps(benchmark::State& state, const Scene& scene, const MakeTimedEngine& make,
                const std::shared_ptr<Laps>& laps) {
  const double heap_before = heap_in_use();
  const std::unique_ptr<TimedEngine> engine = make(scene);
  for (std::size_t step = 0; state.KeepRunning(); ++step) laps->time(step, [&] { engine->step(); });
  laps->report(state);
  state.counters["bytes"] = heap_in_use() - heap_before;
  const Frame end = engine->states();
  if (!stayed_on_the_floor(scene, end)) state.SkipWithError("a body fell through the floor");
  if (scene.bodies.back().shape != Shape::box) return;
  state.counters["sink"] = sink(scene, end);
  state.counters["overlap"] = worst_overlap(scene, end);
}

void register_large_scene(const std::string& name, const std::function<Scene(int size)>& make_scene) {
  const auto add = [&](const std::string& suffix, const MakeTimedEngine& make, int size = 1) {
    const Scene scene = make_scene(size);
    benchmark::RegisterBenchmark((name + suffix).c_str(), time_steps, scene, make, std::make_shared<Laps>())
        ->Iterations(scene.world.steps)
        ->Unit(benchmark::kMillisecond);
  };
  add("/slipcheck", ours(1));
  add("/jolt", jolt(1));
  add("/bullet", timed_bullet);
  add("-patch/slipcheck", ours(1, FrictionModel::patch));
  add("-threads/slipcheck", ours(2));
  add("-threads/jolt", jolt(2));
  add("-tenfold/slipcheck", ours(1), 10);
}

// Runs scenes with their set-up and a copy of every frame, as a law needs. Returns whether all went well.
using RunScenes = std::function<bool(const std::vector<Scene>&)>;

RunScenes one_by_one(const MakeTimedEngine& make) {
  return [make](const std::vector<Scene>& scenes) {
    return std::ranges::all_of(scenes, [&](const Scene& scene) {
      const std::unique_ptr<TimedEngine> engine = make(scene);
      std::vector<Frame> frames{engine->states()};
      for (int step = 0; step < scene.world.steps; ++step) {
        engine->step();
        frames.push_back(engine->states());
      }
      return stayed_on_the_floor(scene, frames.back());
    });
  };
}

RunScenes batched() {
  const std::shared_ptr<Engine> engine = make_float_engine({}, {.iterations = sweeps});
  return [engine](const std::vector<Scene>& scenes) {
    return std::ranges::all_of(engine->run_batch(scenes, {}), [&](const Outcome& outcome) {
      return stayed_on_the_floor(scenes.front(), outcome.trajectory.states.back());
    });
  };
}

// One iteration is one scene.
void time_scenes(benchmark::State& state, const std::vector<Scene>& scenes, const RunScenes& run,
                 const std::shared_ptr<Laps>& laps) {
  while (state.KeepRunningBatch(std::ssize(scenes))) {
    laps->time(0, [&] {
      if (!run(scenes)) state.SkipWithError("a body fell through the floor");
    });
  }
  laps->report(state, scenes.size());
}

}  // namespace

void register_solver_benchmarks(const Settings& settings) {
  register_large_scene("pyramid", [&](int size) { return pyramids(size, settings.steps); });
  register_large_scene("pile", [&](int size) { return pile(2000 * size, settings.steps); });

  const std::vector<Scene> scenes = small_scenes(128);
  for (const auto& [name, run] :
       {std::pair("small/slipcheck", batched()), std::pair("small/jolt", one_by_one(jolt(1))),
        std::pair("small/bullet", one_by_one(timed_bullet))}) {
    benchmark::RegisterBenchmark(name, time_scenes, scenes, run, std::make_shared<Laps>())
        ->Iterations(4 * std::ssize(scenes))
        ->Unit(benchmark::kMillisecond);
  }
}

}  // namespace slipcheck::bench
