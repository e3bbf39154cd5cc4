#include "properties/findings/mechanisms/reflected_gravity.hpp"

#include <array>

#include "properties/findings/mechanisms/coefficients.hpp"

namespace slipcheck::findings {

std::optional<ReflectedGravity> reflected_gravity(ProbeRig& rig) {
  struct Drop {
    double speed, restitution, gravity, dt;
  };
  constexpr std::array drops{Drop{2, 0.4, 9.81, 0.01}, Drop{3, 0.8, 20, 0.004}, Drop{1.5, 0.6, 5, 0.008}};
  std::array<Readings, 2> by_body;
  for (const Drop& drop : drops) {
    Setup setup = bouncing(drop.speed, drop.restitution);
    setup.dt = drop.dt;
    for (const int body : {0, 1}) {
      const auto rebound_under = [&](double gravity) {
        setup.gravity = gravity;
        const Scene scene = rig.scene_of(setup);
        return rebound_of(rig, body == 1 ? scene : in_other_order(scene), body);
      };
      // Against the rebound without gravity, which leaves out a wrong e.
      const double gain = rebound_under(drop.gravity) / rebound_under(0) - 1;
      by_body.at(body).values.push_back(gain * drop.speed / (drop.gravity * drop.dt));
    }
  }
  if (std::max(by_body[0].spread(), by_body[1].spread()) > reflection_tolerance) return std::nullopt;
  return ReflectedGravity{.floor_first = by_body[1].mean(), .floor_second = by_body[0].mean()};
}

}  // namespace slipcheck::findings
