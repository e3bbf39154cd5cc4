#include "engines/adapter/adapter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slipcheck/error.hpp"
#include "slipcheck/protocol.hpp"

namespace slipcheck::adapter {
namespace {

Frame read_frame(const Simulator& simulator, const Scene& scene) {
  Frame frame;
  frame.reserve(scene.bodies.size());
  for (const Body& body : scene.bodies) {
    frame.push_back(body.motion == Motion::fixed ? body.start
                                                 : simulator.state(static_cast<int>(frame.size())));
  }
  return frame;
}

Trajectory simulate(Simulator& simulator, const Scene& scene, int every) {
  Trajectory trajectory{.states = {read_frame(simulator, scene)}};
  for (int step = 0; step < scene.world.steps;) {
    for (const Load& load : scene.loads) {
      if (load.from_step <= step && step < load.to_step) simulator.push(load.body, load.force, load.torque);
    }
    simulator.step();
    ++step;
    if (step % every == 0 || step == scene.world.steps)
      trajectory.states.push_back(read_frame(simulator, scene));
  }
  return trajectory;
}

class AdapterEngine final : public Engine {
 public:
  explicit AdapterEngine(Adapter adapter) : adapter_(std::move(adapter)) {
    adapter_.info.features.emplace_back("sampling");
  }

  EngineInfo info() const override { return adapter_.info; }

  Outcome run(const Scene& scene, const RunOptions& options) override {
    try {
      return {.trajectory = simulate(*adapter_.build(scene), scene, options.every)};
    } catch (const Unsupported& refusal) {
      return {.status = Outcome::Status::unsupported, .reason = refusal.what()};
    }
  }

 private:
  Adapter adapter_;
};

}  // namespace

int run(int argc, char** argv, Adapter (*describe)(Options&)) {
  try {
    Options options({argv + 1, argv + argc});
    AdapterEngine engine(describe(options));
    options.refuse_unknown();
    return serve(engine);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
  }
}

std::vector<std::string> all_pairs() {
  return {"box-box",       "box-capsule",    "box-plane",    "box-sphere",   "capsule-capsule",
          "capsule-plane", "capsule-sphere", "plane-sphere", "sphere-sphere"};
}

std::vector<std::string> with_continuous(bool on, std::vector<std::string> features) {
  if (on) features.emplace_back("continuous");
  return features;
}

double smallest_half_extent(const Body& box) {
  return std::min({box.half_extents.x, box.half_extents.y, box.half_extents.z});
}

}  // namespace slipcheck::adapter
