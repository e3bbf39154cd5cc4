// Friction acts on a ball at the arm R + α δ. On a fixed floor α must be 0. Between two free balls the two α
// must add up to 1, so that the impulses act at one point.

#include <fmt/format.h>

#include <array>

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/friction_arm.hpp"

namespace slipcheck::findings {
namespace {

// Chosen: α is measured to about 0.01, and the usual values are 0, 1/2 and 1.
constexpr double share_tolerance = 0.1;

bool is_share(double measured, double share) { return std::abs(measured - share) < share_tolerance; }

// α across gaps, or else in overlaps. Two unlike δ must agree on it. It is taken relative to the arm at δ =
// 0, which leaves out a wrong inertia.
double share_of_gap(ProbeRig& rig, const std::function<Scene(double gap)>& scene_at, int ball) {
  const Scene flush = scene_at(touching);
  const std::optional<double> own_arm = friction_arm(rig, flush, ball);
  if (!own_arm) throw ProbeDeclined();
  bool is_measured = false;
  for (const std::array<double, 2>& gaps : {std::array{0.002, 0.004}, std::array{-0.004, -0.008}}) {
    Readings shares;
    for (const double gap : gaps) {
      const double arm = friction_arm(rig, scene_at(gap), ball).value_or(std::nan(""));
      shares.values.push_back((arm / *own_arm - 1) * flush.bodies[ball].radius / gap);
    }
    if (shares.spread() > share_tolerance) continue;
    if (!is_share(shares.mean(), 0)) return shares.mean();
    is_measured = true;
  }
  if (!is_measured) throw ProbeDeclined();
  return 0;
}

Detected midway_on_a_floor() {
  return {"A ball that lands with slip rolls off at the wrong speed",
          "friction acts midway across the gap, or the overlap, and not on the ball's surface",
          [](Imitation& imitation) { imitation.model.lever_arm = LeverArm::midpoint; }};
}

// `shares` are those of a ball that comes first in the scene, and of one that comes second.
Detected elsewhere_on_a_floor(std::array<double, 2> shares) {
  const auto place = [shares](const Touch& touch) {
    if (touch.a.is_dynamic() && touch.b.is_dynamic()) return;
    const bool b_moves = touch.b.is_dynamic();
    const double share = shares.at(b_moves == (touch.b.index > touch.a.index) ? 1 : 0);
    touch.contact.pair.lever.fill(b_moves ? share : 1 - share);
  };
  Detected detected = midway_on_a_floor();
  detected.measured =
      is_share(shares[0], shares[1])
          ? fmt::format("friction acts {:.0f} % of the way across the gap from the ball's surface",
                        100 * shares[1])
          : fmt::format(
                "friction acts {:.0f} % or {:.0f} % of the way across the gap, by the order of the bodies",
                100 * shares[0], 100 * shares[1]);
  detected.imitate = [place](Imitation& imitation) {
    imitation.model.lever_arm = LeverArm::midpoint;
    imitation.after_detection.emplace_back(place);
  };
  return detected;
}

bool acts_on_each_own_surface(ProbeRig& rig) {
  const auto two_balls = [&](double gap) {
    Scene scene = rig.ball_scene_of(glancing(gap));
    scene.bodies[0] = scene.bodies[1];
    scene.bodies[0].name = "other";
    scene.bodies[0].start = {.position = {0, 0, -scene.bodies[1].radius}};
    return scene;
  };
  return share_of_gap(rig, two_balls, 0) == 0 && share_of_gap(rig, two_balls, 1) == 0;
}

}  // namespace

std::optional<Detected> probe_lever_arm(ProbeRig& rig) {
  const std::array shares{
      share_of_gap(
          rig, [&](double gap) { return in_other_order(rig.ball_scene_of(glancing(gap))); }, 0),
      share_of_gap(
          rig, [&](double gap) { return rig.ball_scene_of(glancing(gap)); }, 1)};
  if (is_share(shares[0], 0.5) && is_share(shares[1], 0.5)) return midway_on_a_floor();
  if (shares[0] != 0 || shares[1] != 0) return elsewhere_on_a_floor(shares);
  if (!acts_on_each_own_surface(rig)) return std::nullopt;
  return Detected{"Friction between two free bodies changes their total angular momentum",
                  "friction acts on each body's own surface, so across a gap or overlap it makes a couple",
                  [](Imitation& imitation) { imitation.model.lever_arm = LeverArm::per_body; }};
}

}  // namespace slipcheck::findings
