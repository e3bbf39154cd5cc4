#pragma once

// A toy law and a toy engine: balls far apart, without gravity, keep their velocities.

#include <cstdlib>
#include <filesystem>
#include <functional>

#include "properties/trial/settings.hpp"

namespace slipcheck::toy {

using Tamper = std::function<void(const Scene&, Outcome&)>;

class CoastingEngine : public Engine {
 public:
  explicit CoastingEngine(Tamper tamper) : tamper_(std::move(tamper)) {}

  EngineInfo info() const override { return {"toy", "1", Precision::float64, {"sphere-sphere"}, {}}; }

  Outcome run(const Scene& scene, const RunOptions& /*options*/) override {
    Outcome outcome;
    for (int step = 0; step <= scene.world.steps; ++step) {
      Frame& frame = outcome.trajectory.states.emplace_back();
      for (const Body& body : scene.bodies) {
        frame.push_back(body.start);
        frame.back().position += step * scene.world.dt * body.start.velocity;
      }
    }
    if (tamper_) tamper_(scene, outcome);
    return outcome;
  }

 private:
  Tamper tamper_;
};

inline EngineUnderTest target(const Tamper& tamper = {}) {
  const EngineFactory make = [tamper] { return std::make_unique<CoastingEngine>(tamper); };
  return {"toy", make, make()->info()};
}

// In the last step, a body heavier than `above` kg loses this share of its speed.
inline Tamper drag(double share, double above = 10) {
  return [=](const Scene& scene, Outcome& outcome) {
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
      Vec3& velocity = outcome.trajectory.states.back()[i].velocity;
      if (scene.bodies[i].mass > above) velocity = (1 - share) * velocity;
    }
  };
}

inline Trial coasting_trial(Draw& draw) {
  Trial trial;
  trial.scene.world = {.gravity = {}, .dt = draw.scale(1e-3, 0.02, 0.0123), .steps = 2 + draw.index(6)};
  const int count = 2 + draw.index(2);
  for (int i = 0; i < count; ++i) {
    Body ball{.name = "ball" + std::to_string(i),
              .radius = draw.scale(0.01, 1, 0.12345),
              .mass = draw.scale(0.01, 1000, 1)};
    ball.inertia = solid_inertia(ball);
    ball.start.position = {10.1234 * i, 0, 0};
    ball.start.velocity = {draw.uniform(0.12345, 5), draw.around_zero(5), 0};
    trial.scene.bodies.push_back(ball);
  }
  return trial;
}

inline Measure measure_coasting(const Trial& trial, std::span<const Trajectory> runs,
                                const Judging& judging) {
  Measure measure{
      .allowance = judging.iteration_tolerance, .step = trial.scene.world.steps, .quantity = "velocity"};
  if (trial.scene.world.gravity != Vec3{}) measure.undecided = "gravity";
  for (std::size_t i = 0; i < trial.scene.bodies.size(); ++i) {
    const Body& body = trial.scene.bodies[i];
    measure.error = std::max(measure.error, norm(runs[0].states.back()[i].velocity - body.start.velocity));
    measure.driver = std::max(measure.driver, body.mass);
  }
  measure.regimes = {measure.driver > 10 ? "heavy" : "light"};
  return measure;
}

inline const Law& coasting() {
  static const Law& law = []() -> const Law& {
    register_law({.name = "coasting",
                  .statement = "a free body keeps its velocity",
                  .regimes = {"light", "heavy"},
                  .generate = [](Draw& draw, const EngineInfo& /*engine*/) { return coasting_trial(draw); },
                  .measure = measure_coasting});
    return find_law("coasting");
  }();
  return law;
}

// An empty folder that is removed with the object.
class Scratch {
 public:
  Scratch() {
    std::string pattern = (std::filesystem::temp_directory_path() / "slipcheck test XXXXXX").string();
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
    path_ = pattern;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace slipcheck::toy
