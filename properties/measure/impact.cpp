#include "properties/measure/impact.hpp"

#include <algorithm>

namespace slipcheck {
namespace {

// Turning by an angle changes the effective mass at a point by at most twice this times the angle.
double leverage(const Body& body) {
  if (body.shape == Shape::sphere || !is_dynamic(body)) return 0;
  return outer_radius(body) *
         std::sqrt(body.mass / std::min({body.inertia.x, body.inertia.y, body.inertia.z}));
}

}  // namespace

std::optional<Impact> read_impact(const Encounter& encounter) {
  Impact impact{.first = encounter.first_push()};
  if (impact.first == encounter.steps()) {
    const auto sunk = [&](const Touch& touch) { return touch.gap < -encounter.dt() * encounter.sizes.speed; };
    impact.first =
        static_cast<int>(std::ranges::find_if(encounter.touches, sunk) - encounter.touches.begin());
  }
  if (impact.end() > encounter.steps()) return std::nullopt;

  const bool one_point = encounter.touches[impact.first].points == 1;
  for (int step = impact.first; step < impact.end(); ++step) {
    const Exchange& exchange = encounter.exchanges[step];
    if (one_point && encounter.touches[step].next_gap < 2 * encounter.dt() * encounter.sizes.speed)
      return std::nullopt;
    impact.total.impulse += exchange.impulse;
    impact.total.couple += exchange.couple;
    impact.total.blur += exchange.blur;
    impact.total.noise += exchange.noise;
    if (!one_point) continue;
    impact.turning +=
        2 * encounter.dt() *
        (leverage(encounter.body()) * encounter.spin(step) +
         leverage(encounter.support()) * norm(encounter.support_state(step + 1).angular_velocity));
  }
  const Vec3& normal = encounter.touches[impact.first].normal;
  impact.total.normal = dot(impact.total.impulse, normal);
  impact.total.friction = tangential(impact.total.impulse, normal);
  return impact;
}

}  // namespace slipcheck
