// Overlap is removed through the real velocity, at β (overlap − slop) / h, and the body keeps that speed.

#include <fmt/format.h>

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/coefficients.hpp"

namespace slipcheck::findings {
namespace {

struct Push {
  double share = 0;           // β
  double slop = 0;            // m
  double deepest = HUGE_VAL;  // m: a deeper overlap is removed in another way
  bool adds_to_bounce = false;

  double speed(double overlap, double dt) const { return share * (overlap - slop) / dt; }
};

constexpr double long_step = 0.016;  // s: keeps the speeds under any usual cap

// Of a body that starts at rest in the floor, without gravity.
double launch_speed(ProbeRig& rig, double overlap, double dt) {
  return rig.kicks(rig.scene_of({.gap = -overlap, .dt = dt})).front().velocity.z;
}

double deepest_push(ProbeRig& rig, const Push& push, double pushed) {
  const auto is_pushed = [&](double overlap) {
    return launch_speed(rig, overlap, long_step) > push.speed(pushed, long_step) / 2;
  };
  double unpushed = 0.12;
  if (is_pushed(unpushed)) return HUGE_VAL;
  for (int halving = 0; halving < 6; ++halving) {
    const double middle = (pushed + unpushed) / 2;
    (is_pushed(middle) ? pushed : unpushed) = middle;
  }
  return pushed;
}

bool adds_to_bounce(ProbeRig& rig, const Push& push, double overlap) {
  if (!rig.info().has_feature("restitution")) return false;
  Setup setup = bouncing(4, 0.5);
  setup.dt = long_step;
  const double plain = rebound_of(rig, rig.scene_of(setup));
  setup.gap = -overlap;
  return rebound_of(rig, rig.scene_of(setup)) - plain > push.speed(overlap, long_step) / 2;
}

void aim_out(const Push& push, const Touch& touch) {
  bool is_too_deep = false;
  for (int i = 0; i < touch.contact.count; ++i) {
    const double overlap = -touch.contact.points[i].gap;
    is_too_deep = is_too_deep || overlap > push.deepest;
    if (overlap <= push.slop || overlap > push.deepest) continue;
    double& target = touch.contact.pair.target[i];
    const double speed = push.speed(overlap, touch.dt);
    // A contact that opens may give way to a bounce at another. To hold it would be a fault of its own.
    target = push.adds_to_bounce || target < 0 ? target + speed : std::max(target, speed);
  }
  touch.contact.overlaps = touch.contact.overlaps && is_too_deep;
}

}  // namespace

std::optional<Detected> probe_overlap_push(ProbeRig& rig) {
  constexpr double shallow = 0.022;  // m: beyond the usual slops, and within the usual limits of depth
  constexpr double deep = 0.034;
  constexpr double least_share = 0.002;
  const double travel = launch_speed(rig, deep, long_step) * long_step;
  const double shallow_travel = launch_speed(rig, shallow, long_step) * long_step;
  if (!(shallow_travel > least_share * shallow && travel > 0.99 * shallow_travel)) return std::nullopt;
  // A spring gives less speed in a shorter step. A correction of the position gives as much, or more.
  for (const double dt : {long_step / 2, long_step / 32}) {
    if (launch_speed(rig, deep, dt) * long_step < 0.99 * travel) return std::nullopt;
  }
  Push push{.share = (travel - shallow_travel) / (deep - shallow)};
  const bool is_capped = push.share * deep < 0.99 * travel;
  if (is_capped) push.share = shallow_travel / shallow;
  if (!is_capped) push.slop = std::max(deep - travel / push.share, 0.0);
  push.deepest = deepest_push(rig, push, deep);
  push.adds_to_bounce = adds_to_bounce(rig, push, deep);
  const std::string limit = push.deepest < HUGE_VAL ? fmt::format(" of under {:.1g} m", push.deepest) : "";
  return Detected{
      "Overlap throws bodies apart, and adds energy",
      fmt::format("each step, {:.2g} % of an overlap{} becomes real speed", 100 * push.share, limit),
      [push](Imitation& imitation) {
        imitation.after_restitution.emplace_back([push](const Touch& touch) { aim_out(push, touch); });
      }};
}

}  // namespace slipcheck::findings
