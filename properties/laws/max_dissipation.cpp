// Maximum dissipation: of all impulses in the cone, a sliding contact takes the one that removes the most
// energy. With u_t the slip and d = u_t / |u_t|,
//
//   J_t = −μ J_n d.
//
// That also holds at a point off the centre, where the effective mass differs from one tangent to the
// other.
//
// The slip that a sound engine opposes lies within a distance U of ours; slip_uncertainty lists its terms.
// So its direction is within α = asin(U / |u_t|) of d, and
//
//   |J_t across d| ≤ μ J_n sin α ≤ μ J_n α,    −J_t · d ≥ μ J_n − μ J_n (1 − cos α).
//
// Both also get (1 + μ) σ + tol μ J_n: one σ for J_t, μ σ for the limit, and what an iterative solver may
// leave. Only steps with U < |u_t| / 2 are judged. That threshold is chosen, and keeps α under 30°.
//
// The symbols are listed in measure/allowance.hpp.

#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/contact_history.hpp"
#include "properties/measure/geometry.hpp"

namespace slipcheck::laws::max_dissipation {
namespace {

constexpr Quantity across{"friction impulse across the slip", "N s"};
constexpr Quantity against{"friction impulse against the slip", "N s"};

// From this μ on, friction at the lowest point can pull it into the floor, and it jams instead of sliding.
double jamming_friction(const Body& body) {
  const Vec3 point = std::ranges::min(low_points(body, body.start, unit_z), {}, &Vec3::z);
  const Vec3 response = point_response(body, body.start, point, unit_z);
  return response.z / norm(tangential(response, unit_z));
}

// A grazing touch: the slip is fast, and one step's impulse changes it little.
std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<TwoBodyScene> draft = draw_two_body_scene(draw, engine, every_solid, Supports::any);
  if (!draft) return std::nullopt;
  World& world = draft->world();
  Body& support = draft->support();
  stand_on_corner(draw, *draft);
  world.friction = std::min(draw_friction(draw, 0.05), 0.8 * jamming_friction(draft->body()));
  world.restitution = draw_restitution(draw, engine);
  const bool round = draft->body().shape == Shape::sphere;
  const double slip =
      std::min(std::min(draw.uniform(0.3, 0.1) * draft->size() / world.dt, 100.0) * (round ? 1 : 3),
               0.99 * top_speed(draw, HUGE_VAL));
  const double approach = slip * draw.scale(0.001, 0.02, 0.01) / (1 + world.friction) / (round ? 1 : 3);
  world.gravity = draw.chance(0.5)
                      ? std::min(1.0, approach / (10 * world.dt * draft->pressing())) * world.gravity
                      : Vec3{};
  const Vec3 heading = draw_heading(draw);
  const Vec3 other_heading = draw_heading(draw);
  const bool has_room = support.shape != Shape::sphere && !is_dynamic(support);
  const double part = draw.uniform(0, 0.3);
  const double by_spin = !round ? 0 : has_room ? draw.one_of({0.0, part, 1.0}) : 1;
  draft->start().angular_velocity = by_spin * slip / draft->size() * cross(unit_z, other_heading);
  aim(draw, *draft, (1 - by_spin) * slip * heading - approach * unit_z, 4);
  // A turntable, whose surface moves only through its angular velocity.
  if (draw.chance(0.15) && support.shape == Shape::plane && engine.has_feature("kinematic")) {
    support.motion = Motion::kinematic;
    support.start.position = 30 * draft->size() * heading;
    support.start.angular_velocity.z = slip / (60 * draft->size());
  }
  return finish(draw, engine, std::move(*draft));
}

// U, in m/s. A sound engine may take the slip at any time in the step, at any height within the gap, and
// at any corner that it finds. In order, the terms are:
// - the change of each body's velocity at the point over the step, and what the forces add in a step;
// - |δ| ω of both bodies, for a point anywhere across the gap;
// - 2 r ω, for another point of a body that is not a ball, since two points are at most 2 r apart;
// - h V ω of a flat support, for the point's travel over it while it turns;
// - (θ + round(X / ℓ)) V, for the normal and for a rounded lever arm.
double slip_uncertainty(const ContactHistory& history, int step, const Judging& judging) {
  const ContactState& contact = history.contacts[step];
  const auto change_at_point = [&](const BodyState& before, const BodyState& after) {
    return norm(after.velocity - before.velocity) +
           norm(contact.point - before.position) * norm(after.angular_velocity - before.angular_velocity);
  };
  const double support_spin = norm(history.support_state(step + 1).angular_velocity);
  const double travel = history.dt() * history.sizes.speed;
  return change_at_point(history.state(step), history.state(step + 1)) +
         change_at_point(history.support_state(step), history.support_state(step + 1)) +
         history.dt() * history.sizes.acceleration +
         std::abs(contact.gap) * (history.spin(step) + support_spin) +
         (history.is_ball() ? 0 : 2 * outer_radius(history.body()) * history.spin(step)) +
         (history.support().shape == Shape::sphere ? 0 : travel * support_spin) +
         (history.impulses[step].normal_error + rounding(judging, history.sizes.reach / history.sizes.size)) *
             history.sizes.speed;
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<ContactHistory> history = read_contact_history(trial.scene, runs[0], judging);
  if (!history) return undecided(not_one_body_and_support);
  Comparisons comparisons(judging, runs[0]);
  const double mu = history->friction;
  for (int step = 0; step < history->steps(); ++step) {
    const StepImpulse& impulse = history->impulses[step];
    const Vec3 slip = history->contacts[step].slip();
    const double slip_error = slip_uncertainty(*history, step, judging);
    if (impulse.normal <= 0 || slip_error >= norm(slip) / 2) continue;
    const double angle = std::asin(slip_error / norm(slip));
    const double limit = mu * impulse.normal;
    const double size_error = (1 + mu) * impulse.uncertainty + judging.iteration_tolerance * limit;
    const double opposed = -dot(impulse.friction, direction(slip));
    comparisons.at_most(across, step + 1, norm(tangential(impulse.friction, direction(slip))), 0,
                        limit * angle + size_error, history->friction_effect(step));
    comparisons.at_least(against, step + 1, opposed, limit, limit * (1 - std::cos(angle)) + size_error,
                         history->friction_effect(step));
    comparisons.reach_if_sharp(history->is_ball() ? "ball" : "off-centre point", limit * angle + size_error,
                               limit);
    comparisons.reach_if_sharp("slip", limit * angle + size_error, limit);
  }
  return result_with_contact(comparisons, *history, judging, inertia_ratio(history->body()),
                             "no contact slid fast enough to show a direction");
}

}  // namespace

Law law() {
  return {
      .name = "max-dissipation",
      .statement = "sliding friction is opposite to the slip and on the cone, also at an off-centre point",
      .conditions = "Steps in which the slip is over twice what the step can change it by.",
      .allowance =
          "First order: μ J_n times the angle through which the slip can turn within the step, or from one "
          "end of the gap to the other, plus iteration tolerance and rounding.",
      .driver = "largest over smallest moment of inertia",
      .regimes = {"slip"},
      .generate = generate,
      .measure = measure,
      .symptom = "Sliding friction is too weak, or turns away from the slip"};
}

}  // namespace slipcheck::laws::max_dissipation
