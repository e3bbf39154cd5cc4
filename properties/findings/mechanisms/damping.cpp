// A body in flight loses speed or spin at a rate c, as exp(−c t). Some engines let c grow with the speed, and
// some take the same share in every step, so that c goes as 1 / h.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "properties/findings/mechanism.hpp"

namespace slipcheck::findings {
namespace {

constexpr double probe_step = 0.01;  // s

// c = at_rest + gain × speed, in 1/s, at the probe's step.
struct DampingRate {
  double at_rest = 0;
  double gain = 0;
  bool is_per_step = false;

  double at(double speed, double dt) const {
    return (at_rest + gain * speed) * (is_per_step ? probe_step / dt : 1);
  }
};

struct Decay {
  double speed, rate, dt;
};

// Two flights give the line, and those of another body at two other steps must lie on it.
std::optional<DampingRate> damping_rate(ProbeRig& rig, Vec3 BodyState::*member) {
  constexpr double least_rate = 1e-4;  // ten times what rounding in float32 could fake in these flights
  constexpr std::array flights{
      Setup{.velocity = {0.5, 0, 0}, .spin = {0, 0, 0.5}, .dt = probe_step, .steps = 30},
      Setup{.velocity = {0, 4, 0}, .spin = {0, 0, 4}, .dt = probe_step, .steps = 30},
      Setup{.size = 0.1, .mass = 20, .velocity = {0, 0, 2}, .spin = {0, 0, 2}, .dt = 0.005, .steps = 60},
      Setup{.size = 0.1, .mass = 20, .velocity = {0, 0, 2}, .spin = {0, 0, 2}, .dt = 0.02, .steps = 15}};
  std::vector<Decay> decays;
  for (const Setup& setup : flights) {
    const std::vector<BodyState> states = rig.flight(rig.scene_of(setup), 1);
    const double first = norm(states.front().*member);
    const double last = norm(states.back().*member);
    decays.push_back({std::sqrt(first * last), std::log(first / last) / (setup.dt * setup.steps), setup.dt});
    if (!(decays.back().rate > least_rate && last > 0)) return std::nullopt;
  }
  const Decay &slow = decays[0], &fast = decays[1];
  const bool is_steady = std::abs(fast.rate - slow.rate) < slow.rate / 10;
  const double gain = is_steady ? 0 : (fast.rate - slow.rate) / (fast.speed - slow.speed);
  for (const bool is_per_step : {false, true}) {
    const DampingRate rate{slow.rate - gain * slow.speed, gain, is_per_step};
    const auto fits = [&](const Decay& decay) {
      return std::abs(rate.at(decay.speed, decay.dt) - decay.rate) <= decay.rate / 5;
    };
    if (std::ranges::all_of(decays, fits)) return rate;
  }
  return std::nullopt;
}

void damp(Vec3& velocity, const std::optional<DampingRate>& rate, double dt) {
  if (rate) velocity = std::exp(-std::max(rate->at(norm(velocity), dt), 0.0) * dt) * velocity;
}

}  // namespace

std::optional<Detected> probe_damping(ProbeRig& rig) {
  const std::optional<DampingRate> linear = damping_rate(rig, &BodyState::velocity);
  const std::optional<DampingRate> angular = damping_rate(rig, &BodyState::angular_velocity);
  if (!linear && !angular) return std::nullopt;
  std::vector<std::string> words;
  const auto describe = [&](const char* what, const char* unit, const std::optional<DampingRate>& rate) {
    if (!rate) return;
    const double per_second = rate->at(1, probe_step);
    const std::string amount = rate->is_per_step
                                   ? fmt::format("by {:.2g} % a step", 100 * per_second * probe_step)
                                   : fmt::format("at {:.2g} a second", per_second);
    words.push_back(
        fmt::format("{} is damped {}{}", what, amount, rate->gain == 0 ? "" : fmt::format(" at 1 {}", unit)));
  };
  describe("velocity", "m/s", linear);
  describe("spin", "rad/s", angular);
  const auto edit = [=](solver::RigidBody& body, double dt) {
    damp(body.velocity.linear, linear, dt);
    damp(body.velocity.angular, angular, dt);
  };
  return Detected{"Bodies slow down though nothing acts on them",
                  fmt::format("{}", fmt::join(words, ", and ")),
                  [edit](Imitation& imitation) { imitation.after_forces.emplace_back(edit); }};
}

}  // namespace slipcheck::findings
