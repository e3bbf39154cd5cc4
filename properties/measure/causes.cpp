#include "properties/measure/causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "properties/measure/geometry.hpp"

namespace slipcheck {
namespace {

// Chosen: the share of the error that a formula may leave unexplained.
constexpr double closeness = 0.05;

// First tangents as engines commonly choose them: the normal crossed with a world axis, or Duff's basis.
std::array<Vec3, 4> usual_tangents(const Vec3& n) {
  const double sign = std::copysign(1.0, n.z);
  const double a = -1 / (sign + n.z);
  return {direction(cross(n, {1, 0, 0})), direction(cross(n, {0, 1, 0})), direction(cross(n, unit_z)),
          Vec3{1 + sign * n.x * n.x * a, sign * n.x * n.y * a, -sign * n.x}};
}

}  // namespace

void attribute(Measure& measure, Cause cause) {
  if (!measure.mechanism.empty()) return;
  measure.mechanism = std::move(cause.mechanism);
  measure.cause = std::move(cause.words);
}

bool fits(double measured, double predicted) {
  return std::abs(measured - predicted) < closeness * std::abs(measured);
}
bool fits(const Vec3& measured, const Vec3& predicted) {
  return norm(measured - predicted) < closeness * norm(measured);
}

Vec3 contact_momentum_change(const ContactHistory& history, int step) {
  const StepImpulse& impulse = history.impulses[step];
  const Vec3& normal = history.contacts[step].normal;
  return tangential(impulse.angular, normal) + history.body().radius * cross(normal, impulse.linear);
}

Cause lever_arm_cause(const ContactHistory& history, int first, int end) {
  Vec3 change;
  Vec3 across_gap;
  for (int step = first; step < end; ++step) {
    change += contact_momentum_change(history, step);
    across_gap -=
        history.contacts[step].gap * cross(history.contacts[step].normal, history.impulses[step].linear);
  }
  if (fits(change, across_gap / 2))
    return {"lever-arm/midpoint", "fits |J_t| gap / 2: friction acts midway across the gap"};
  if (fits(change, across_gap))
    return {"lever-arm/support", "fits |J_t| gap: friction acts on the support's surface, not on the ball's"};
  return {};
}

Cause combine_rule_cause(const char* symbol, double given, double measured) {
  struct Rule {
    double predicted;
    const char* mechanism;
    const char* words;
  };
  const std::array<Rule, 6> rules{{
      {given * given, "combine-rule/product", "{0}²: the two bodies' values are multiplied"},
      {std::sqrt(given), "combine-rule/root", "√{0}: the combine rule takes a root too many"},
      {2 * given, "combine-rule/sum", "2 {0}: the two bodies' values are added"},
      {given / 2, "combine-rule/average-with-zero", "{0} / 2: it is averaged with a value of 0"},
      {(given + 0.5) / 2, "combine-rule/average-with-half",
       "({0} + 0.5) / 2: it is averaged with a default of 0.5"},
      {(given + 1) / 2, "combine-rule/average-with-one", "({0} + 1) / 2: it is averaged with a default of 1"},
  }};
  // A rule is exact, and with six candidates a loose fit would happen by chance.
  for (const auto& [predicted, mechanism, words] : rules) {
    if (std::abs(measured - predicted) < closeness / 25 * std::abs(measured - given)) {
      return {mechanism, "wrong combine rule, fits " + fmt::format(fmt::runtime(words), symbol)};
    }
  }
  return {};
}

Cause square_limit_cause(const ContactHistory& history, int step) {
  const StepImpulse& impulse = history.impulses[step];
  const Vec3& normal = history.contacts[step].normal;
  const double limit = history.friction * impulse.normal;
  const double excess = norm(impulse.friction) - limit;
  if (excess <= 0) return {};
  bool square = fits(excess, (std::numbers::sqrt2 - 1) * limit);
  for (const Vec3& tangent : usual_tangents(normal)) {
    const double larger = std::max(std::abs(dot(impulse.friction, tangent)),
                                   std::abs(dot(impulse.friction, cross(normal, tangent))));
    square = square || std::abs(larger - limit) < closeness / 25 * excess;
  }
  if (!square) return {};
  return {"square-friction-limit",
          "fits a square friction limit: each tangent is clamped to μ J_n by itself, up to √2 too much"};
}

Cause per_axis_mass_cause(const ContactHistory& history, int step) {
  const ContactState& contact = history.contacts[step];
  const Vec3 slip = history.contacts[step + 1].slip();
  const auto row = [&](const Vec3& tangent) {
    const Vec3 response =
        point_response(history.body(), history.state(step), contact.point, tangent) +
        point_response(history.support(), history.support_state(step), contact.point, tangent);
    return -dot(slip, tangent) / dot(response, tangent) * tangent;
  };
  const Vec3 deviation = direction(history.impulses[step].friction) + direction(slip);
  for (const Vec3& tangent : usual_tangents(contact.normal)) {
    if (tangent == Vec3{}) continue;
    if (fits(deviation, direction(row(tangent) + row(cross(contact.normal, tangent))) + direction(slip))) {
      return {
          "per-axis-mass",
          "fits per-axis mass: each tangent is divided by its own effective mass, then scaled to the cone"};
    }
  }
  return {};
}

Cause lift_cause(const ContactHistory& history, int step) {
  const auto hardest = std::ranges::max_element(history.impulses.begin(), history.impulses.begin() + step + 1,
                                                {}, &StepImpulse::normal);
  const int at = static_cast<int>(hardest - history.impulses.begin());
  const Vec3& normal = history.contacts[at].normal;
  const double rise = dot(history.state(at + 1).velocity - history.support_state(at + 1).velocity, normal);
  const double coupling = history.friction * norm(history.contacts[at].slip());
  const double weight = -history.body().mass * history.dt() * dot(history.pull(at), normal);
  // Pushing out an overlap could explain a rise of overlap / h at most.
  const double from_overlap = std::max(0.0, -history.contacts[at].gap / history.dt());
  if (hardest->normal < 1.2 * weight || rise <= from_overlap || rise > (1 + closeness) * coupling) return {};
  return {
      "lift-from-slip",
      fmt::format(
          "fits lift from slip: the cone feeds slip into the normal row (rise {:.3g} m/s, at most μ × slip = "
          "{:.3g})",
          rise, coupling)};
}

Cause ghost_contact_cause(const Scene& scene, std::array<int, 2> pair, const Frame& before,
                          const Frame& unhindered, const Frame& after) {
  const auto gap_after = [&](const Frame& motions, double time) {
    const auto moved = [&](int i) {
      return coasted(
          {before[i].position, before[i].orientation, motions[i].velocity, motions[i].angular_velocity},
          time);
    };
    return gap_between(scene.bodies[pair[0]], moved(pair[0]), scene.bodies[pair[1]], moved(pair[1]));
  };
  const double gap = gap_after(before, 0);
  // δ + h u_n: where the gap would end if it kept the rate that it has at the start.
  const auto foreseen_gap = [&](const Frame& motions) {
    constexpr double moment = 1e-4;  // of the step
    return gap + (gap_after(motions, moment * scene.world.dt) - gap) / moment;
  };
  const double shortfall = -foreseen_gap(unhindered);
  if (gap <= 0 || shortfall <= 0 || !fits(foreseen_gap(after) + shortfall, shortfall)) return {};
  return {"ghost-contact",
          "fits gap + h u_n = 0: the pair is held to the plane in which it was nearest before the step"};
}

std::string gap_before_parting(double gap, int step) {
  return fmt::format("gap {:.4g} mm before step {}, which gave the first impulse", 1000 * gap, step);
}

}  // namespace slipcheck
