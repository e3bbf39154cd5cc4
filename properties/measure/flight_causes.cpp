#include "properties/measure/flight_causes.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace slipcheck {
namespace {

// Damping at a rate c loses c times the time integral of the quantity. An engine may damp the value at
// the start of a step, at its end, or in between; the reading that fits best gives the rate.
Cause damping_cause(const char* kind, const std::vector<Vec3>& measured, const std::vector<Vec3>& loss,
                    double dt) {
  const std::size_t middle = measured.size() / 2;
  if (middle < 2) return {};
  double best_rate = 0;
  double least_misfit = norm(loss[middle]);
  for (const double end_share : {1.0, 0.5, 0.0}) {
    std::vector<Vec3> integral{{}};
    for (std::size_t i = 1; i < measured.size(); ++i) {
      integral.push_back(integral.back() +
                         dt * ((1 - end_share) * measured[i - 1] + end_share * measured[i]));
    }
    const double rate = dot(loss.back(), integral.back()) / dot(integral.back(), integral.back());
    const double misfit = norm(loss[middle] - rate * integral[middle]);
    if (misfit < least_misfit && fits(loss.back(), rate * integral.back()) &&
        fits(loss[middle], rate * integral[middle])) {
      least_misfit = misfit;
      best_rate = rate;
    }
  }
  if (best_rate <= 0) return {};
  return {fmt::format("damping/{}", kind),
          fmt::format("fits {} damping of {:.2g} % a second: switch it off in the adapter", kind,
                      100 * best_rate)};
}

}  // namespace

Cause flight_cause(const Scene& scene, const Trajectory& run, bool angular) {
  const int index = static_cast<int>(std::ranges::find_if(scene.bodies, is_dynamic) - scene.bodies.begin());
  const Body& body = scene.bodies[index];
  std::vector<Vec3> measured;
  std::vector<Vec3> loss;
  Vec3 expected = angular ? spin_momentum(body, body.start) : body.start.velocity;
  for (int step = 0; step <= scene.world.steps; ++step) {
    const BodyState& state = run.states[step][index];
    measured.push_back(angular ? spin_momentum(body, state) : state.velocity);
    loss.push_back(expected - measured.back());
    const Wrench outside = applied(scene, index, step);
    expected += scene.world.dt * (angular ? outside.torque : outside.force / body.mass);
  }
  const auto rate = [&](int step) {
    return angular ? run.states[step][index].angular_velocity : run.states[step][index].velocity;
  };
  const int last = scene.world.steps;
  const auto is_close = [](double a, double b) { return std::abs(a - b) < 1e-4 * std::abs(b); };
  if (last > 1 && is_close(norm(rate(last)), norm(rate(1))) && norm(rate(1)) < 0.999 * norm(rate(0))) {
    return {angular ? "speed-cap/angular" : "speed-cap/linear",
            fmt::format("fits a cap of {:.4g} {}: raise it in the adapter", norm(rate(last)),
                        angular ? "rad/s" : "m/s")};
  }
  if (angular && scene.loads.empty() && !is_isotropic(body) &&
      norm(rate(last) - rate(0)) < 1e-5 * norm(rate(0))) {
    return {"no-gyroscopic-term",
            "fits a missing gyroscopic term: the angular velocity stays constant instead of the momentum"};
  }
  return damping_cause(angular ? "angular" : "linear", measured, loss, scene.world.dt);
}

}  // namespace slipcheck
