#include "properties/findings/mechanisms/coefficients.hpp"

#include <algorithm>
#include <array>

#include "properties/findings/mechanisms/friction_limit.hpp"

namespace slipcheck::findings {
namespace {

// Chosen: ten times the rounding of these probes in float32, and a tenth of the least fault that matters.
constexpr double least_scale_error = 0.002;

constexpr std::array distortions{
    Distortion{"{0}²", [](double given) { return given * given; }, HUGE_VAL},
    Distortion{"√{0}", [](double given) { return std::sqrt(given); }},
    Distortion{"√(0.5 {0})", [](double given) { return std::sqrt(0.5 * given); }},
    Distortion{"√(0.2 {0})", [](double given) { return std::sqrt(0.2 * given); }},
    Distortion{"({0} + 0.5) / 2", [](double given) { return (given + 0.5) / 2; }},
    Distortion{"({0} + 1) / 2", [](double given) { return (given + 1) / 2; }},
};

// From a small, light body at a short step to a large, heavy one at a long step.
std::vector<Setup> in_four_sizes(std::array<Setup, 4> setups) {
  constexpr std::array sizes{0.02, 0.1, 0.25, 1.0};
  constexpr std::array masses{0.05, 5.0, 1.0, 200.0};
  constexpr std::array steps{0.001, 0.004, 0.002, 0.005};
  for (std::size_t i = 0; i < setups.size(); ++i) {
    setups.at(i).size = sizes.at(i);
    setups.at(i).mass = masses.at(i);
    setups.at(i).dt = steps.at(i);
  }
  return {setups.begin(), setups.end()};
}

std::vector<Setup> slides() {
  return in_four_sizes({sliding(0.35, 0.8), sliding(2, 1.2), sliding(3.6, 0.2), sliding(5.2, 0.5)});
}

std::vector<Setup> bounces() {
  return in_four_sizes({bouncing(3, 0.6), bouncing(2, 0.9), bouncing(5, 0.2), bouncing(4, 0.4)});
}

double acting_friction(ProbeRig& rig, const Scene& scene) {
  return friction_limit(rig).coefficient_of(friction_over_load(rig, scene));
}

double acting_restitution(ProbeRig& rig, const Scene& scene) {
  return rebound_of(rig, scene) / -scene.bodies[1].start.velocity.z;
}

}  // namespace

const CoefficientProbe friction_probe{friction_coefficient, "μ", slides, acting_friction};
const CoefficientProbe restitution_probe{restitution_coefficient, "e", bounces, acting_restitution};

bool CoefficientFit::is_scaled() const { return std::abs(scale - 1) > least_scale_error; }

std::optional<CoefficientFit> fit_coefficient(ProbeRig& rig, const CoefficientProbe& probe) {
  const auto fit_with = [&](const Distortion* distortion) -> std::optional<CoefficientFit> {
    Readings scales;
    for (const Setup& setup : probe.setups()) {
      const Scene scene = rig.scene_of(setup);
      const double given = scene.world.*probe.coefficient.of_world;
      scales.values.push_back(probe.acting(rig, scene) /
                              (distortion != nullptr ? distortion->of(given) : given));
    }
    // The setups must agree far better than the scale departs from 1. A coefficient of 0 is not a scaled one.
    const double error = std::abs(scales.mean() - 1);
    const double most_spread = std::clamp(error / 4, least_scale_error / 2, 0.02) * scales.mean();
    if (!(scales.spread() < most_spread) || (distortion != nullptr && error > distortion->most_scale_error))
      return std::nullopt;
    return CoefficientFit{scales.mean(), distortion};
  };
  if (const auto plain = fit_with(nullptr)) return plain;
  for (const Distortion& distortion : distortions) {
    if (const auto distorted = fit_with(&distortion)) return distorted;
  }
  return std::nullopt;
}

bool is_absent(ProbeRig& rig, const CoefficientProbe& probe) {
  return std::ranges::all_of(probe.setups(), [&](const Setup& setup) {
    const Scene scene = rig.scene_of(setup);
    return std::abs(probe.acting(rig, scene)) < least_scale_error * scene.world.*probe.coefficient.of_world;
  });
}

double rebound_of(ProbeRig& rig, const Scene& scene, int body) {
  const std::vector<Frame>& frames = rig.run(scene).states;
  for (std::size_t step = 1; step < frames.size(); ++step) {
    const double speed = frames[step][body].velocity.z;
    if (speed > 0) return speed;
  }
  return 0;
}

Setup bouncing(double speed, double restitution) {
  return {.gap = touching, .velocity = {0, 0, -speed}, .steps = 2, .restitution = restitution};
}

}  // namespace slipcheck::findings
