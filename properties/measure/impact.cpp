#include "properties/measure/impact.hpp"

#include <algorithm>

namespace slipcheck {
namespace {

constexpr double turning_margin = 2;

// λ of the header.
double leverage(const Body& body, double wander = 0) {
  if (body.shape == Shape::sphere || !is_dynamic(body)) return 0;
  return (outer_radius(body) + wander) *
         std::sqrt(body.mass / std::min({body.inertia.x, body.inertia.y, body.inertia.z}));
}

// Damping also pushes against the approach: slightly, steadily, and while the body stays clear of the
// support. A contact across a gap may do so too, but not steadily.
bool is_drag(const ContactHistory& history, int step) {
  constexpr double slight = 0.05;  // chosen: a damping of 2.5 a second at the longest step
  const auto is_slight = [&](int at) {
    if (at < 0 || at >= history.steps() || !history.impulses[at].pushes()) return false;
    const double speed = slight * history.contacts[at].approach();
    return history.impulses[at].normal < history.body().mass * speed &&
           history.contacts[at + 1].gap > history.dt() * speed;
  };
  const auto is_alike = [&](int at) {
    const double push = history.impulses[step].normal;
    return is_slight(at) && std::abs(history.impulses[at].normal - push) < push / 4;
  };
  return is_slight(step) && (is_alike(step - 1) || is_alike(step + 1));
}

int first_blow(const ContactHistory& history) {
  int step = 0;
  while (step < history.steps() && (!history.impulses[step].pushes() || is_drag(history, step))) ++step;
  return step;
}

}  // namespace

std::optional<Impact> read_impact(const ContactHistory& history) {
  Impact impact{.first = first_blow(history)};
  if (impact.first == history.steps()) {
    const auto sunk = [&](const ContactState& contact) {
      return contact.gap < -history.dt() * history.sizes.speed;
    };
    impact.first = static_cast<int>(std::ranges::find_if(history.contacts, sunk) - history.contacts.begin());
  }
  if (impact.end() > history.steps()) return std::nullopt;

  const bool one_point = history.contacts[impact.first].points == 1;
  for (int step = impact.first; step < impact.end(); ++step) {
    const StepImpulse& impulse = history.impulses[step];
    // Two bodies, each no faster than V, close at most 2 h V in a step.
    if (one_point && history.contacts[step].next_gap < 2 * history.dt() * history.sizes.speed)
      return std::nullopt;
    impact.total.linear += impulse.linear;
    impact.total.angular += impulse.angular;
    impact.total.normal_error += impulse.normal_error;
    impact.total.uncertainty += impulse.uncertainty;
    if (!one_point) continue;
    impact.turning += turning_margin * history.dt() *
                      (leverage(history.body(), history.contacts[impact.first].wander) * history.spin(step) +
                       leverage(history.support()) * norm(history.support_state(step + 1).angular_velocity));
  }
  const Vec3& normal = history.contacts[impact.first].normal;
  impact.total.normal = dot(impact.total.linear, normal);
  impact.total.friction = tangential(impact.total.linear, normal);
  return impact;
}

bool ends_a_substep(double phase, double width) {
  for (int substeps = 1; substeps <= most_substeps; ++substeps) {
    if (std::abs(std::remainder(phase * substeps, 1)) < width * substeps) return true;
  }
  return false;
}

}  // namespace slipcheck
