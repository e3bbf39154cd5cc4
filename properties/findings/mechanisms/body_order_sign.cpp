// The step's gravity is taken out of a bounce rightly for one order of the two bodies, and not for the other.

#include <fmt/format.h>

#include "properties/findings/mechanism.hpp"
#include "properties/findings/mechanisms/reflected_gravity.hpp"

namespace slipcheck::findings {

std::optional<Detected> probe_body_order_sign(ProbeRig& rig) {
  const std::optional<ReflectedGravity> found = reflected_gravity(rig);
  if (!found || std::abs(found->floor_first - found->floor_second) < 3 * reflection_tolerance)
    return std::nullopt;
  const auto reflect = [k = *found](const Touch& touch) {
    const solver::RigidBody& first = touch.a.index < touch.b.index ? touch.a : touch.b;
    const double share = first.is_dynamic() ? k.floor_second : k.floor_first;
    for (int i = 0; i < touch.contact.count; ++i) {
      double& target = touch.contact.pair.target[i];
      const double gained = touch.opening_before(i) - touch.opening_after(i);
      if (target > 0) target += share * touch.contact.restitution * gained;
    }
  };
  const auto tidy = [](double share) { return std::round(10 * share) / 10 + 0.0; };
  return Detected{
      "A bounce depends on the order in which the bodies were created",
      fmt::format("a rebound gains {:g} e g h if the floor comes first, and {:g} e g h if it comes second",
                  tidy(found->floor_first), tidy(found->floor_second)),
      [reflect](Imitation& imitation) { imitation.after_restitution.emplace_back(reflect); }};
}

}  // namespace slipcheck::findings
