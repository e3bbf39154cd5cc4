// Faults in detection, non-penetration and restitution.

#include "properties/mutants/fault.hpp"

namespace slipcheck::mutants {
namespace {

using solver::widen;

double opening_speed(const Step& step, const Contact& contact, int point) {
  return solver::normal_velocity(contact, point, step.a(contact).approach, step.b(contact).approach);
}

void set_target(Contact& contact, int point, double target) {
  contact.pair.target[point] = static_cast<float>(target);
}

void count_gravity_as_approach(const Step& step) {
  for (RigidBody& body : step.scene.bodies) body.approach = body.velocity;
}

void ignore_kinematic_approach(const Step& step) {
  for (RigidBody& body : step.scene.bodies) {
    if (!body.is_dynamic()) body.approach = {};
  }
}

// Gravity's part of the approach is taken out with a sign that is right for one order of the bodies only.
void compensate_gravity_by_order(const Step& step) {
  step.for_points([&](Contact& contact, int i) {
    if (contact.pair.target[i] <= 0 || contact.a < contact.b) return;
    const double gained =
        opening_speed(step, contact, i) - dot(widen(contact.pair.normal), step.relative_velocity(contact, i));
    set_target(contact, i, contact.pair.target[i] + 2 * contact.restitution * gained);
  });
}

void subtract_gap_from_bounce(const Step& step) {
  step.for_points([&](Contact& contact, int i) {
    const double gap = contact.points[i].gap;
    if (contact.pair.target[i] > 0 && gap > 0)
      set_target(contact, i, contact.pair.target[i] - gap / step.world().dt);
  });
}

void bounce_across_gap(const Step& step) {
  step.for_points([&](Contact& contact, int i) {
    const double approach = -opening_speed(step, contact, i);
    if (contact.restitution > 0 && approach > step.world().restitution_threshold) {
      set_target(contact, i, contact.restitution * approach);
    }
  });
}

void hold_back_opening_points(const Step& step) {
  step.for_points([&](Contact& contact, int i) {
    set_target(
        contact, i,
        std::max<double>(contact.pair.target[i], -std::max(contact.points[i].gap, 0.0F) / step.world().dt));
  });
}

void close_half_the_gap(const Step& step) {
  step.for_points([](Contact& contact, int i) { contact.pair.target[i] /= 2; });
}

void push_out_through_velocity(const Step& step) {
  step.for_points([&](Contact& contact, int i) {
    const double excess = -contact.points[i].gap - contact.pair.slop;
    if (excess > 0)
      set_target(contact, i, std::max<double>(contact.pair.target[i], 0.2 * excess / step.world().dt));
    contact.overlaps = false;
  });
}

void leave_overlap(const Step& step) {
  for (Contact* contact : step.contacts()) contact->overlaps = false;
}

void shrink_shapes(const Step& step) {
  constexpr float allowed = 0.005F;
  step.for_points([&](Contact& contact, int i) {
    contact.points[i].gap += allowed;
    set_target(contact, i, -std::max(contact.points[i].gap, 0.0F) / step.world().dt);
  });
}

void lift_by_slip(const Step& step) {
  step.for_points([&](Contact& contact, int i) {
    const double slip = norm(cross(widen(contact.pair.normal), step.relative_velocity(contact, i)));
    set_target(contact, i, contact.pair.target[i] + 0.1 * contact.pair.friction * slip);
  });
}

// A position correction that acts on every loaded contact, whether or not there is an overlap to remove.
void lift_by_position(const Step& step) {
  const Vec3 up = direction(-step.world().gravity);
  step.for_points([&](const Contact& contact, int i) {
    for (RigidBody* body : {&step.a(contact), &step.b(contact)}) {
      // An impulse that hardly moves the body does not count as a load.
      const double speed_change = body->inverse_mass * contact.impulses[i].normal;
      if (speed_change > 0.1 * step.world().dt * norm(step.world().gravity))
        solver::displace<float>(*body, 0.01 * body->collider.size * up, {});
    }
  });
}

void pull_on_parting_bodies(const Step& step) {
  step.for_points([&](Contact& contact, int i) {
    const Vec3 normal = widen(contact.pair.normal);
    const double parting = dot(normal, step.relative_velocity(contact, i));
    if (parting <= 0 || contact.points[i].gap > contact.pair.slop || contact.impulses[i].normal > 0) return;
    const double mass = 1 / (step.a(contact).inverse_mass + step.b(contact).inverse_mass);
    step.push(contact, i, -0.02 * mass * parting * normal);
  });
}

void strengthen_reaction(const Step& step) {
  for (Contact* contact : step.contacts()) {
    contact->pair.inverse_mass_scale[0] = 1.005F * contact->pair.inverse_mass_scale[1];
    contact->pair.inverse_inertia_scale[0] = 1.005F * contact->pair.inverse_inertia_scale[1];
  }
}

void drop_fourth_point(const Step& step) {
  for (Contact* contact : step.contacts()) contact->count = std::min(contact->count, 3);
}

void coarsen_world_points(const Step& step) {
  const auto coarse = [](double x) {
    constexpr int bits = 14;
    int exponent = 0;
    const double fraction = std::frexp(x, &exponent);
    return std::ldexp(std::round(std::ldexp(fraction, bits)), exponent - bits);
  };
  step.for_points([&](Contact& contact, int i) {
    const Vec3& centre = step.b(contact).collider.position;
    const Vec3 point = centre + widen(contact.points[i].arm);
    contact.points[i].arm =
        solver::narrow<float>(Vec3{coarse(point.x), coarse(point.y), coarse(point.z)} - centre);
  });
}

void lose_distant_pairs(const Step& step) {
  step.for_points([&](Contact& contact, int i) {
    if (solver::largest(solver::absolute(step.b(contact).collider.position)) <= 100) return;
    set_target(contact, i, -1e15);  // as good as no contact
    contact.overlaps = false;
  });
}

double no_slow_bounces(const Step& step, const Contact& contact, double given) {
  return -opening_speed(step, contact, 0) < 1 ? 0 : given;
}

double livelier_at_short_steps(const Step& step, const Contact& /*contact*/, double given) {
  return step.world().dt < 0.002 ? 1.02 * given : given;
}

double duller_on_capsules(const Step& step, const Contact& contact, double given) {
  const bool has_capsule =
      step.a(contact).collider.shape == Shape::capsule || step.b(contact).collider.shape == Shape::capsule;
  return has_capsule ? 0.99 * given : given;
}

double mean_restitution_of_bodies(const Step& step, const Contact& contact, double given) {
  const std::optional<double>& of_a = step.source(step.a(contact)).restitution;
  const std::optional<double>& of_b = step.source(step.b(contact)).restitution;
  return of_a && of_b ? (*of_a + *of_b) / 2 : given;
}

// How far the pair's bodies move against each other in a step, over the size of a dynamic one.
double relative_travel(const Step& step, const Contact& contact) {
  const RigidBody& a = step.a(contact);
  const RigidBody& b = step.b(contact);
  return step.world().dt * norm(b.approach.linear - a.approach.linear) /
         (b.is_dynamic() ? b : a).collider.size;
}

// A point that seems to touch is never checked for whether the bodies meet.
void trust_contacts_of_fast_pairs(const Step& step) {
  step.for_points([&](Contact& contact, int i) {
    if (!contact.moves[0] || !contact.moves[1] || relative_travel(step, contact) < 1) return;
    contact.points[i].gap = std::min(contact.points[i].gap, 0.0F);
    contact.odometers = -HUGE_VAL;
  });
}

double dead_when_fast(const Step& step, const Contact& contact, double given) {
  return relative_travel(step, contact) > 3 ? 0 : given;
}

void turn_old_contacts(const Step& step) {
  if (step.scene.step < 256) return;
  const auto turned = [](const solver::Triple<float>& v) {
    return solver::narrow<float>(rotate(rotation({0.003, 0.004, 0.005}), widen(v)));
  };
  for (Contact* contact : step.contacts()) {
    if (!contact->moves[1]) continue;
    contact->pair.normal = turned(contact->pair.normal);
    for (auto& point : contact->points) point.arm = turned(point.arm);
  }
}

constexpr std::array normal_table{
    Fault{.name = "restitution-2-percent-high",
          .about = "restitution is 2 % too high",
          .restitution = [](const Step&, const Contact&, double e) { return 1.02 * e; }},
    Fault{.name = "restitution-2-percent-low",
          .about = "restitution is 2 % too low",
          .restitution = [](const Step&, const Contact&, double e) { return 0.98 * e; }},
    Fault{.name = "restitution-at-short-steps",
          .about = "restitution is 2 % too high at steps under 2 ms",
          .restitution = livelier_at_short_steps},
    Fault{.name = "restitution-on-capsules",
          .about = "restitution is 1 % too low for capsules",
          .restitution = duller_on_capsules},
    Fault{.name = "restitution-capped",
          .about = "restitution is at most 0.95",
          .restitution = [](const Step&, const Contact&, double e) { return std::min(e, 0.95); }},
    Fault{.name = "restitution-product",
          .about = "the pair's restitution is multiplied by itself",
          .restitution = [](const Step&, const Contact&, double e) { return e * e; }},
    Fault{.name = "restitution-average",
          .about = "two bodies' own restitution is averaged, whatever the rule",
          .restitution = mean_restitution_of_bodies},
    Fault{.name = "absolute-bounce-threshold",
          .about = "nothing bounces below 1 m/s",
          .restitution = no_slow_bounces},
    Fault{.name = "gravity-in-bounce",
          .about = "this step's gravity counts as approach speed",
          .accelerated = count_gravity_as_approach},
    Fault{.name = "body-order-sign",
          .about = "gravity leaves the bounce with a sign that depends on which body is first",
          .aimed = compensate_gravity_by_order},
    Fault{.name = "bounce-ignores-support",
          .about = "a kinematic body's velocity is left out of the approach speed",
          .accelerated = ignore_kinematic_approach},
    Fault{.name = "bounce-less-gap",
          .about = "the speed that closes the gap is taken off the rebound",
          .aimed = subtract_gap_from_bounce},
    Fault{.name = "bounce-across-gap",
          .about = "a speculative contact bounces though it would not close",
          .aimed = bounce_across_gap},
    Fault{.name = "no-moreau-rule",
          .about = "opening contacts resist a bounce, which adds energy in a wedge",
          .aimed = hold_back_opening_points},
    Fault{.name = "brakes-early",
          .about = "a contact may close only half its gap in a step",
          .detected = close_half_the_gap},
    Fault{.name = "overlap-through-velocity",
          .about = "overlap is removed through the real velocity",
          .aimed = push_out_through_velocity},
    Fault{.name = "no-overlap-removal", .about = "overlap is never removed", .detected = leave_overlap},
    Fault{.name = "absolute-slop",
          .about = "bodies of any size sink 5 mm into each other",
          .detected = shrink_shapes},
    Fault{.name = "lift-from-slip",
          .about = "a tenth of mu times the slip speed pushes the bodies apart",
          .aimed = lift_by_slip},
    Fault{.name = "lift-by-position",
          .about = "each loaded contact point lifts its bodies by 1 % of their size, without any velocity",
          .moved = lift_by_position},
    Fault{.name = "adhesion",
          .about = "a touching point pulls back 2 % of its parting speed",
          .solved = pull_on_parting_bodies},
    Fault{.name = "reaction-half-percent",
          .about = "the first body of a pair gets 0.5 % more impulse than the second",
          .detected = strengthen_reaction},
    Fault{.name = "three-point-manifold",
          .about = "a face's fourth point is dropped",
          .detected = drop_fourth_point},
    Fault{.name = "coarse-world-points",
          .about = "contact points are stored in world coordinates with 14 bits",
          .detected = coarsen_world_points},
    Fault{.name = "bounded-world",
          .about = "the broad phase loses pairs more than 100 m from the origin",
          .aimed = lose_distant_pairs},
    Fault{
        .name = "ghosts-between-fast-bodies",
        .about = "two fast bodies are held to the plane in which they were nearest, even if they would miss",
        .aimed = trust_contacts_of_fast_pairs},
    Fault{.name = "fast-bodies-stop-dead",
          .about = "a body that moves over three times its size in a step does not bounce",
          .restitution = dead_when_fast},
    Fault{.name = "contacts-age",
          .about = "after 256 steps, contacts are turned by 0.4 degrees",
          .detected = turn_old_contacts},
    Fault{.name = "stops-too-soon", .about = "the solver stops after two sweeps", .iterations = 2},
};

}  // namespace

std::span<const Fault> normal_faults() { return normal_table; }

}  // namespace slipcheck::mutants
