// A body in flight loses speed or spin at a rate c, as exp(−c t). Some engines let c grow with the speed.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "properties/findings/mechanism.hpp"

namespace slipcheck::findings {
namespace {

// c = at_rest + gain × speed, in 1/s.
struct DampingRate {
  double at_rest = 0;
  double gain = 0;

  double at(double speed) const { return at_rest + gain * speed; }
};

// Two flights give the line, and one of another body and step must lie on it.
std::optional<DampingRate> damping_rate(ProbeRig& rig, Vec3 BodyState::*member) {
  constexpr double least_rate = 1e-4;  // ten times what rounding in float32 could fake in these flights
  constexpr std::array flights{
      Setup{.velocity = {0.5, 0, 0}, .spin = {0, 0, 0.5}, .dt = 0.01, .steps = 30},
      Setup{.velocity = {0, 4, 0}, .spin = {0, 0, 4}, .dt = 0.01, .steps = 30},
      Setup{.size = 0.1, .mass = 20, .velocity = {0, 0, 2}, .spin = {0, 0, 2}, .dt = 0.005, .steps = 60}};
  std::vector<double> speeds;
  std::vector<double> rates;
  for (const Setup& setup : flights) {
    const std::vector<BodyState> states = rig.flight(rig.scene_of(setup), 1);
    const double first = norm(states.front().*member);
    const double last = norm(states.back().*member);
    speeds.push_back(std::sqrt(first * last));
    rates.push_back(std::log(first / last) / (setup.dt * setup.steps));
    if (!(rates.back() > least_rate && last > 0)) return std::nullopt;
  }
  const double gain = (rates[1] - rates[0]) / (speeds[1] - speeds[0]);
  const DampingRate rate{rates[0] - gain * speeds[0], gain};
  if (std::abs(rate.at(speeds[2]) - rates[2]) > rates[2] / 5) return std::nullopt;
  const bool is_steady = std::abs(rates[1] - rates[0]) < rates[0] / 10;
  return is_steady ? DampingRate{rates[2], 0} : rate;
}

void damp(Vec3& velocity, const std::optional<DampingRate>& rate, double dt) {
  if (rate) velocity = std::exp(-std::max(rate->at(norm(velocity)), 0.0) * dt) * velocity;
}

}  // namespace

std::optional<Detected> probe_damping(ProbeRig& rig) {
  const std::optional<DampingRate> linear = damping_rate(rig, &BodyState::velocity);
  const std::optional<DampingRate> angular = damping_rate(rig, &BodyState::angular_velocity);
  if (!linear && !angular) return std::nullopt;
  std::vector<std::string> words;
  const auto describe = [&](const char* what, const char* unit, const std::optional<DampingRate>& rate) {
    if (!rate) return;
    words.push_back(fmt::format("{} is damped at {:.2g} a second{}", what, rate->at(1),
                                rate->gain == 0 ? "" : fmt::format(" at 1 {}", unit)));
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
