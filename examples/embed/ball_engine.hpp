#pragma once

// The one class that an engine's author writes. It declares what the engine can do, and runs a scene.

#include <slipcheck/engine.hpp>

// Your engine's step goes here. This one moves a ball among static planes.
void step_ball(const slipcheck::Scene& scene, slipcheck::Frame& states, int sweeps);

class BallEngine : public slipcheck::Engine {
 public:
  slipcheck::EngineInfo info() const override {
    return {.name = "ball",
            .version = "1.0",
            .precision = slipcheck::Precision::float64,
            .pairs = {"plane-sphere"},
            .options = {{"sweeps", {"200000"}}}};  // worth trying on a trial that fails
  }

  slipcheck::Outcome run(const slipcheck::Scene& scene, const slipcheck::RunOptions& request) override {
    const auto chosen = request.options.find("sweeps");  // for this scene alone
    const int sweeps = chosen == request.options.end() ? 20000 : std::stoi(chosen->second);
    slipcheck::Frame states;
    for (const slipcheck::Body& body : scene.bodies) states.push_back(body.start);
    slipcheck::Outcome outcome;
    outcome.trajectory.states.push_back(states);
    for (int step = 0; step < scene.world.steps; ++step) {
      step_ball(scene, states, sweeps);
      outcome.trajectory.states.push_back(states);
    }
    return outcome;
  }
};
