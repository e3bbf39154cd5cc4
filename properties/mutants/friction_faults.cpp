// Faults in the size and direction of friction.

#include <algorithm>
#include <set>

#include "properties/mutants/fault.hpp"

namespace slipcheck::mutants {
namespace {

using solver::widen;

double stronger_on_heavy_bodies(const Step& step, const Contact& contact, double given) {
  return step.a(contact).inverse_mass + step.b(contact).inverse_mass < 1.0 / 100 ? 1.02 * given : given;
}

double weaker_on_small_bodies(const Step& step, const Contact& contact, double given) {
  return std::min(step.a(contact).collider.size, step.b(contact).collider.size) < 0.03 ? 0.98 * given : given;
}

double weaker_on_kinematic_bodies(const Step& step, const Contact& contact, double given) {
  const bool kinematic =
      step.a(contact).motion == Motion::kinematic || step.b(contact).motion == Motion::kinematic;
  return kinematic ? 0.98 * given : given;
}

// Tangents made by crossing the normal with the x axis vanish when the two are parallel.
double none_along_x(const Step& /*step*/, const Contact& contact, double given) {
  return std::abs(contact.pair.normal.x) > 0.9999F ? 0 : given;
}

double friction_of_first_body(const Step& step, const Contact& contact, double given) {
  return step.source(step.a(contact)).friction.value_or(given);
}

double least_friction_of_bodies(const Step& step, const Contact& contact, double given) {
  const std::optional<double>& of_a = step.source(step.a(contact)).friction;
  const std::optional<double>& of_b = step.source(step.b(contact)).friction;
  return of_a && of_b ? std::min(*of_a, *of_b) : given;
}

void unlimit_twist(const Step& step) {
  for (Contact* contact : step.contacts()) {
    const bool has_twist = contact->count > 1 || step.world().spinning_friction > 0;
    contact->pair.spinning_friction =
        has_twist ? 1e6F * static_cast<float>(step.b(*contact).collider.size) : 0;
  }
}

void double_spinning_friction(const Step& step) {
  for (Contact* contact : step.contacts()) {
    contact->pair.spinning_friction = static_cast<float>(2 * step.world().spinning_friction);
  }
}

// Gives each contact the scene's rolling friction, times `factor(contact)`.
template <class Factor>
void scale_rolling_friction(const Step& step, const Factor& factor) {
  if (step.world().rolling_friction == 0) return;
  for (const Contact* contact : step.contacts()) {
    solver::Couple<float>& couple = (*step.batch.couples)[contact->couple];
    couple.rolling_friction = static_cast<float>(factor(*contact) * step.world().rolling_friction);
  }
}

void strengthen_rolling_friction(const Step& step) {
  scale_rolling_friction(step, [](const Contact& /*contact*/) { return 1.02; });
}

// The row takes its axis from the roll at the start of the step, and is left out where that gives none.
void resist_only_while_rolling(const Step& step) {
  scale_rolling_friction(step, [&](const Contact& contact) {
    const Vec3 spin = step.b(contact).approach.angular - step.a(contact).approach.angular;
    return norm(cross(spin, widen(contact.pair.normal))) > 1e-5 ? 1.0 : 0.0;
  });
}

void ignore_sliding_supports(const Step& step) {
  for (const Contact* contact : step.contacts()) {
    const Vec3 normal = widen(contact->pair.normal);
    for (const int index : {contact->a, contact->b}) {
      const RigidBody& body = step.batch.bodies[index];
      if (body.motion != Motion::kinematic) continue;
      step.batch.terms[index].linear = solver::narrow<float>(dot(body.velocity.linear, normal) * normal);
    }
  }
}

void turn_friction_left(const Step& step) {
  step.for_points([&](const Contact& contact, int i) {
    step.push(contact, i, 0.02 * cross(widen(contact.pair.normal), widen(contact.impulses[i].friction)));
  });
}

void resist_rolling(const Step& step) {
  for (const Contact* contact : step.contacts()) {
    RigidBody& ball = step.b(*contact);
    if (ball.collider.shape != Shape::sphere || !ball.is_dynamic() || contact->impulses[0].normal == 0)
      continue;
    const Vec3 normal = widen(contact->pair.normal);
    const Vec3 rolling = ball.velocity.angular - dot(ball.velocity.angular, normal) * normal;
    ball.velocity.angular -= 0.05 * step.world().dt * rolling;
  }
}

// Part of the motion that friction cancels in the velocities still reaches the positions.
void creep(const Step& step) {
  step.for_points([&](const Contact& contact, int i) {
    const Vec3 held = 0.05 * step.world().dt * widen(contact.impulses[i].friction);
    solver::displace<float>(step.a(contact), step.a(contact).inverse_mass * held, {});
    solver::displace<float>(step.b(contact), -step.b(contact).inverse_mass * held, {});
  });
}

double once_for_each_tile(const Step& step, const Contact& /*contact*/, double given) {
  std::set<std::pair<int, int>> on_tiles;  // a pair may have several manifolds
  for (const Contact* other : step.contacts()) {
    const RigidBody& support = other->moves[0] ? step.b(*other) : step.a(*other);
    if (!support.is_dynamic() && support.collider.shape == Shape::box && other->count > 0)
      on_tiles.emplace(other->a, other->b);
  }
  return given * std::max(1.0, static_cast<double>(on_tiles.size()));
}

constexpr std::array friction_table{
    Fault{.name = "friction-2-percent-high",
          .about = "friction is 2 % too high",
          .friction = [](const Step&, const Contact&, double mu) { return 1.02 * mu; }},
    Fault{.name = "friction-2-percent-low",
          .about = "friction is 2 % too low",
          .friction = [](const Step&, const Contact&, double mu) { return 0.98 * mu; }},
    Fault{.name = "friction-for-each-tile",
          .about = "each fixed box under a body gives the friction of its whole weight",
          .friction = once_for_each_tile},
    Fault{.name = "friction-on-heavy-bodies",
          .about = "friction is 2 % too high above 100 kg",
          .friction = stronger_on_heavy_bodies},
    Fault{.name = "friction-on-small-bodies",
          .about = "friction is 2 % too low below a size of 3 cm",
          .friction = weaker_on_small_bodies},
    Fault{.name = "friction-on-kinematic-bodies",
          .about = "friction is 2 % too low against a kinematic body",
          .friction = weaker_on_kinematic_bodies},
    Fault{.name = "friction-capped",
          .about = "the friction coefficient is at most 1",
          .friction = [](const Step&, const Contact&, double mu) { return std::min(mu, 1.0); }},
    Fault{.name = "friction-product",
          .about = "the pair's friction is multiplied by itself",
          .friction = [](const Step&, const Contact&, double mu) { return mu * mu; }},
    Fault{.name = "friction-of-first-body",
          .about = "a pair has its first body's own friction, whatever the other's",
          .friction = friction_of_first_body},
    Fault{.name = "friction-minimum",
          .about = "two bodies' own friction is combined by the minimum, whatever the rule",
          .friction = least_friction_of_bodies},
    Fault{.name = "friction-over-point-count",
          .about = "friction is divided by the number of points",
          .friction = [](const Step&, const Contact& contact, double mu) { return mu / contact.count; }},
    Fault{.name = "degenerate-tangent",
          .about = "the tangents vanish for a normal along the x axis",
          .friction = none_along_x},
    Fault{.name = "square-limit",
          .about = "each tangent is clamped by itself",
          .model = {.friction = FrictionModel::pyramid}},
    Fault{.name = "no-twist-limit", .about = "the twist row has no limit", .detected = unlimit_twist},
    Fault{.name = "spinning-friction-doubled",
          .about = "the two bodies' spinning friction is added",
          .detected = double_spinning_friction},
    Fault{.name = "rolling-friction-2-percent-high",
          .about = "rolling friction is 2 % too high",
          .aimed = strengthen_rolling_friction},
    Fault{.name = "rolling-friction-never-holds",
          .about = "rolling friction acts only on a pair that already rolls",
          .aimed = resist_only_while_rolling},
    Fault{.name = "friction-ignores-support",
          .about = "friction takes a kinematic support to be at rest",
          .detected = ignore_sliding_supports},
    Fault{.name = "left-handed-friction",
          .about = "friction is turned one degree about the normal",
          .solved = turn_friction_left},
    Fault{.name = "rolling-resistance",
          .about = "a ball in contact loses 5 % of its roll a second",
          .solved = resist_rolling},
    Fault{.name = "creep",
          .about = "5 % of the motion that friction holds back still moves the bodies",
          .moved = creep},
};

}  // namespace

std::span<const Fault> friction_faults() { return friction_table; }

}  // namespace slipcheck::mutants
