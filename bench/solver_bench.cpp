// Whole steps with collision: the float solver beside Jolt and Bullet.

#include <benchmark/benchmark.h>
#include <malloc.h>

#include "bench/benchmarks.hpp"
#include "bench/peers.hpp"
#include "bench/scenes.hpp"
#include "slipcheck/simulation.hpp"

namespace slipcheck::bench {
namespace {

using MakeSubject = std::function<std::unique_ptr<Subject>(const Scene&)>;

constexpr int sweeps = 10;  // the default of both peers

class FloatSubject final : public Subject {
 public:
  explicit FloatSubject(std::unique_ptr<Simulation> simulation) : simulation_(std::move(simulation)) {}

  void step() override { simulation_->step(); }
  Frame states() const override { return simulation_->states(); }

 private:
  std::unique_ptr<Simulation> simulation_;
};

MakeSubject ours(int threads, FrictionModel friction = FrictionModel::cone) {
  return [=](const Scene& scene) {
    return std::make_unique<FloatSubject>(
        make_float_simulation(scene, {.friction = friction}, {.iterations = sweeps, .threads = threads}));
  };
}

MakeSubject jolt(int threads) {
  return [=](const Scene& scene) { return jolt_subject(scene, threads); };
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
void time_steps(benchmark::State& state, const Scene& scene, const MakeSubject& make) {
  const double heap_before = heap_in_use();
  const std::unique_ptr<Subject> subject = make(scene);
  while (state.KeepRunning()) subject->step();
  state.counters["bytes"] = heap_in_use() - heap_before;
  const Frame end = subject->states();
  if (!stayed_on_the_floor(scene, end)) state.SkipWithError("a body fell through the floor");
  if (scene.bodies.back().shape != Shape::box) return;
  state.counters["sink"] = sink(scene, end);
  state.counters["overlap"] = worst_overlap(scene, end);
}

void register_large_scene(const std::string& name, const std::function<Scene(int size)>& make_scene) {
  const auto add = [&](const std::string& suffix, const MakeSubject& make, int size = 1) {
    const Scene scene = make_scene(size);
    benchmark::RegisterBenchmark((name + suffix).c_str(), time_steps, scene, make)
        ->Iterations(scene.world.steps)
        ->Unit(benchmark::kMillisecond);
  };
  add("/slipcheck", ours(1));
  add("/jolt", jolt(1));
  add("/bullet", bullet_subject);
  add("-patch/slipcheck", ours(1, FrictionModel::patch));
  add("-threads/slipcheck", ours(2));
  add("-threads/jolt", jolt(2));
  add("-tenfold/slipcheck", ours(1), 10);
}

// In both of these an iteration is one scene, with its set-up and a copy of every frame, as a law needs.
void time_small_scenes(benchmark::State& state, const std::vector<Scene>& scenes, const MakeSubject& make) {
  while (state.KeepRunningBatch(std::ssize(scenes))) {
    for (const Scene& scene : scenes) {
      const std::unique_ptr<Subject> subject = make(scene);
      std::vector<Frame> frames{subject->states()};
      for (int step = 0; step < scene.world.steps; ++step) {
        subject->step();
        frames.push_back(subject->states());
      }
      if (!stayed_on_the_floor(scene, frames.back())) state.SkipWithError("a body fell through the floor");
    }
  }
}

void time_batched_scenes(benchmark::State& state, const std::vector<Scene>& scenes) {
  const std::unique_ptr<Engine> engine = make_float_engine({}, {.iterations = sweeps});
  while (state.KeepRunningBatch(std::ssize(scenes))) {
    for (const Outcome& outcome : engine->run_batch(scenes, {})) {
      if (!stayed_on_the_floor(scenes.front(), outcome.trajectory.states.back())) {
        state.SkipWithError("a body fell through the floor");
      }
    }
  }
}

}  // namespace

void register_solver_benchmarks(const Settings& settings) {
  register_large_scene("pyramid", [&](int size) { return pyramids(size, settings.steps); });
  register_large_scene("pile", [&](int size) { return pile(2000 * size, settings.steps); });

  const std::vector<Scene> scenes = small_scenes(128);
  for (auto* small : {benchmark::RegisterBenchmark("small/slipcheck", time_batched_scenes, scenes),
                      benchmark::RegisterBenchmark("small/jolt", time_small_scenes, scenes, jolt(1)),
                      benchmark::RegisterBenchmark("small/bullet", time_small_scenes, scenes,
                                                   MakeSubject(bullet_subject))}) {
    small->Iterations(4 * std::ssize(scenes))->Unit(benchmark::kMillisecond);
  }
}

}  // namespace slipcheck::bench
