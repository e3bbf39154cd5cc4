// A face's sliding force and its twist are limited apart. Under Coulomb's law they draw on the same friction,
// so a slab that slides while it spins gets less of each: at least one of them falls by over a quarter.

#include "properties/findings/mechanism.hpp"

namespace slipcheck::findings {

std::optional<Detected> probe_patch_friction(ProbeRig& rig) {
  constexpr double spin = 4;  // rad/s; the corners then move at 1.4 m/s
  constexpr double closeness = 0.03;
  // The force and the twist, each over the load.
  const auto resistance = [&](double speed, double turning) {
    const Kick kick = rig.last_loaded_kick(rig.scene_of({.is_slab = true,
                                                         .velocity = {speed, 0, 0},
                                                         .spin = {0, 0, turning},
                                                         .gravity = 9.81,
                                                         .steps = 8,
                                                         .friction = 0.3}));
    return Vec3{-kick.velocity.x, 0, -kick.spin.z} / kick.velocity.z;
  };
  const double force = resistance(1, 0).x;
  const double twist = resistance(0, spin).z;
  // Four corners give a twist of 2.5 in these units. A tenth of that is no rounding.
  if (!(force > 0.03 && twist > 0.25)) return std::nullopt;
  for (const double speed : {0.7, 1.4, 2.5}) {
    const Vec3 both = resistance(speed, spin);
    if (std::abs(both.x / force - 1) > closeness || std::abs(both.z / twist - 1) > closeness)
      return std::nullopt;
  }
  return Detected{
      "A face that slides while it spins is braked too hard",
      "friction acts on a face as a whole, and its sliding force and twist each get their whole limit",
      [](Imitation& imitation) {
        if (imitation.model.friction == FrictionModel::cone) imitation.model.friction = FrictionModel::patch;
      }};
}

}  // namespace slipcheck::findings
