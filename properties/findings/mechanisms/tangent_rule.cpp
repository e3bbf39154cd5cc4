#include "properties/findings/mechanisms/tangent_rule.hpp"

#include <algorithm>
#include <array>

#include "properties/measure/mechanics.hpp"

namespace slipcheck::findings {

TangentRule fit_tangent_rule(ProbeRig& rig, const Scene& level, const Misfit& misfit) {
  // Rotation vectors whose normals lie on both sides of every rule's thresholds.
  constexpr std::array tilts{Vec3{0.3, 0.2, 0.1},  Vec3{0.2, -0.6, 0.3}, Vec3{0.7, 0.3, -0.4},
                             Vec3{-0.5, 1.0, 0.2}, Vec3{1.2, -0.6, 0.5}, Vec3{0.3, 1.4, 0.1},
                             Vec3{-2.0, -1.2, 0.3}};
  const std::span<const TangentRule> rules = tangent_rules();
  std::vector<double> misfits(rules.size());
  for (const Vec3& turn : tilts) {
    const Quat tilt = rotation(turn);
    const Kick kick = rig.last_loaded_kick(level, tilt);
    for (std::size_t i = 0; i < rules.size(); ++i) {
      const Vec3 tangent = rotate(inverse(tilt), rules[i](rotate(tilt, unit_z)));
      misfits[i] += misfit(kick, std::atan2(tangent.y, tangent.x));
    }
  }
  return rules[std::ranges::min_element(misfits) - misfits.begin()];
}

}  // namespace slipcheck::findings
