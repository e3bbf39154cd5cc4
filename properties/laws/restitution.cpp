// Newton's restitution: a point that approaches at u > 0 leaves at e u if u is above the threshold, and at
// zero otherwise. The rebound u' is the fastest separation along n within the three steps of an impact.
//
// Gravity and loads add b = h × their acceleration towards the support in each step. An engine may count
// that in the approach, or let it act after the bounce, so the law is
//
//   e u − b ≤ u' ≤ e (u + b)    (m/s).
//
// With `turning` from measure/impact.hpp, the allowance is
//
//   tol u + θ v_t + turning V + exact(V) + round(X / h + κ V X / ℓ, 0).
//
// - A ball on a plane or ball has one central point, which needs no iteration to stop it. There the first
//   term is tol e u.
// - A normal that is off by θ mixes θ times the tangential speed into the normal one. v_t is V, except for
//   two balls; see speed_across_normal.
// - X / h is the speed that closes a rounded gap in a step, and κ V X / ℓ comes from a rounded lever arm.
//
// A body that is dropped flat must also leave without spin: r |ω| may be 4 times that allowance.
//
// The symbols are listed in measure/allowance.hpp.

#include "properties/laws/restitution.hpp"

#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/body_on_floor.hpp"
#include "properties/measure/impact.hpp"

namespace slipcheck::laws::restitution {
namespace {

constexpr Quantity rebound{"rebound speed", "m/s"};
constexpr Quantity flat_spin{"corner speed from spin after a flat impact", "m/s"};

void drop_flat(Draw& draw, TwoBodyScene& draft) {
  World& world = draft.world();
  world.gravity = {};
  if (!is_basic(draft.body().shape)) {
    shape_with_foot(draw_side_tape(draw), draft.body(), draft.size(), 1, Footing::any);
    draw_inertia(draw, draft.body());
  }
  const double travel = std::min(draw.uniform(0.1, 0.3) * draft.size(), top_speed(draw, HUGE_VAL) * world.dt);
  set_gap(draft, (1 + draw_phase_between_substeps(draw)) * travel);
  draft.start().velocity.z = -travel / world.dt;
  world.steps = 3 + Impact::steps;
}

void strike_once(Draw& draw, const EngineInfo& engine, TwoBodyScene& draft) {
  World& world = draft.world();
  const bool round = draft.body().shape == Shape::sphere;
  const bool has_free_box = draft.support().shape == Shape::box && is_dynamic(draft.support());
  const double speed = draw_speed(draw, draft.size(), world.dt) / (round && !has_free_box ? 1 : 10);
  // Gravity widens the range of sound rebounds by a step's worth, so it is weak beside the approach.
  const double weakness = std::min(1.0, draw.scale(0.001, 0.1, 0.01) * speed / (draft.pressing() * world.dt));
  world.gravity = draw.chance(0.4) ? weakness * world.gravity : Vec3{};
  stand_on_corner(draw, draft);
  const double slant = std::max(0.0, draw.uniform(-1, 2));
  const Vec3 velocity = speed * direction(slant * draw_heading(draw) - unit_z);
  const Vec3 spin = speed / draft.size() * draw.unit_vector();
  if (draw.chance(0.5) && round) draft.start().angular_velocity = spin;
  const double near = 1 + draw.scale(0.01, 1, 0.5);
  const double threshold = -velocity.z * draw.one_of({0.0, 0.0, 0.0, 1 / near, near});
  if (world.gravity == Vec3{} && draft.support().shape == Shape::plane)
    world.restitution_threshold = threshold;
  aim(draw, draft, velocity, Impact::steps + 2);
  if (world.gravity != Vec3{}) vary_weight(draw, engine, draft);
}

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<TwoBodyScene> draft =
      draw_two_body_scene(draw, engine,
                          {Shape::sphere, Shape::sphere, Shape::box, Shape::capsule, Shape::cylinder,
                           Shape::hull, Shape::compound},
                          Supports::any);
  if (!draft || !engine.has_feature("restitution")) return std::nullopt;
  draft->world().restitution = draw_restitution(draw, engine);
  if (draw.chance(0.5) && lies_on_face(draft->body(), unit_z)) {
    drop_flat(draw, *draft);
  } else {
    strike_once(draw, engine, *draft);
  }
  vary_floor_motion(draw, engine, *draft);
  return finish(draw, engine, std::move(*draft));
}

bool is_clean_flat_drop(const ContactHistory& history, const Judging& judging) {
  const ContactState& contact = history.contacts[0];
  const double travel = contact.approach() * history.dt();
  const Vec3 up = rotate(history.support().start.orientation, unit_z);
  return contact.points > 2 && is_level(history.body(), up) && history.pull(0) == Vec3{} &&
         history.body().start.angular_velocity == Vec3{} &&
         norm(contact.slip()) <= rounding(judging, history.sizes.speed) && contact.gap > 0 &&
         !ends_a_substep(contact.gap / travel, rounding(judging, history.sizes.reach) / travel);
}

// The speed at which the two points that met move apart, with the lever arms that they had then.
double separation_speed(const ContactHistory& history, int met, int frame) {
  const ContactState& contact = history.contacts[met];
  const auto speed_of = [&](const BodyState& then, const BodyState& now) {
    return now.velocity + cross(now.angular_velocity, contact.point - then.position);
  };
  return dot(contact.normal, speed_of(history.state(met), history.state(frame)) -
                                 speed_of(history.support_state(met), history.support_state(frame)));
}

// v_t of the allowance. Two balls' spins have no part in it. The tangential speed of their centres counts
// twice: once in the approach, which e ≤ 1 passes on to the rebound, and once in reading the rebound. θ V
// is the uncertainty of that tangential speed itself.
double speed_across_normal(const ContactHistory& history, const Impact& impact) {
  if (history.support().shape != Shape::sphere) return history.sizes.speed;
  double fastest = 0;
  for (int frame = impact.first; frame <= impact.end(); ++frame) {
    const Vec3 velocity = history.state(frame).velocity - history.support_state(frame).velocity;
    fastest = std::max(fastest, norm(tangential(velocity, history.contacts[impact.first].normal)));
  }
  return 2 * fastest + impact.total.normal_error * history.sizes.speed;
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<ContactHistory> history = read_contact_history(trial.scene, runs[0], judging);
  if (!history) return undecided(not_one_body_and_support);
  const std::optional<Impact> impact = read_impact(*history);
  if (!impact || !has_steady_forces(trial.scene))
    return undecided("the run holds no whole impact under steady forces");
  const ContactState& contact = history->contacts[impact->first];
  const bool flat = contact.points > 1;
  if (flat && !is_clean_flat_drop(*history, judging))
    return undecided("several points meet, and not in a clean flat drop");

  const double approach = contact.approach();
  const double kick = -history->dt() * dot(history->pull(0), contact.normal);
  const double speed = history->sizes.speed;
  // One central point needs no iteration to stop it, so there the tolerance is on the rebound alone.
  const double iterated = history->is_ball() && !history->top ? history->restitution * approach : approach;
  const double from_normal_error = impact->total.normal_error * speed_across_normal(*history, *impact);
  const double allowance =
      judging.iteration_tolerance * iterated + from_normal_error + impact->turning * speed +
      exact_in_contact(judging, speed) +
      rounding(judging,
               history->sizes.reach *
                   (1 / history->dt() + inertia_ratio(history->body()) * speed / history->sizes.size),
               0);
  const double threshold = trial.scene.world.restitution_threshold;
  if (approach <= 0 || kick < -allowance || contact.gap < -2 * history->dt() * speed ||
      (threshold > 0 &&
       std::abs(approach - threshold) <= kick + from_normal_error + rounding(judging, speed))) {
    return undecided("the impact is on the bounce threshold, or is no approach");
  }

  const auto corner_speed = [&](int frame) {
    return outer_radius(history->body()) * norm(history->state(frame).angular_velocity);
  };
  Comparisons comparisons(judging, runs[0]);
  double fastest = -speed;
  int fastest_frame = impact->first + 1;
  for (int frame = 0; frame <= impact->end(); ++frame) {
    const double separation = separation_speed(*history, impact->first, frame);
    comparisons.plot(rebound, frame, separation);
    comparisons.plot(flat_spin, frame, corner_speed(frame));
    if (frame <= impact->first || separation <= fastest) continue;
    fastest = separation;
    fastest_frame = frame;
  }
  // This step's gravity may count towards the approach, and may act again after the bounce.
  const double e = approach > threshold ? history->restitution : 0;
  const double expected = std::max(std::min(fastest, e * (approach + kick)), e * approach - kick);
  const double impact_speed = approach + std::abs(kick);
  comparisons.equal(rebound, fastest_frame, fastest, expected, allowance,
                    effect_within(e * approach, impact_speed));
  if (flat) {
    comparisons.at_most(flat_spin, impact->end(), corner_speed(impact->end()), 0,
                        corners_of_a_face * allowance, impact_speed);
  }
  comparisons.reach_if_sharp(e > 0 ? "bounce" : "no bounce", allowance + kick, approach);
  comparisons.reach(flat ? "four points" : "one point");
  Measure result = comparisons.result(history->restitution);
  if (wants_contact(result, judging)) result.contact = contact_text(*history, impact->first);
  return result;
}

}  // namespace

Law law() {
  return {
      .name = "restitution",
      .statement = "the rebound speed is e times the approach speed, and zero below the threshold",
      .conditions =
          "The first impact at one point, or of a face dropped flat. The rebound is the fastest separation "
          "within three steps. It may lie from e u − g h to e (u + g h).",
      .allowance =
          "Converged: iteration tolerance × approach (× rebound for a ball on a plane or ball), plus speed "
          "× the uncertainty of the normal and the first-order share of a body that turns during the impact.",
      .driver = "restitution",
      .regimes = {"bounce", "no bounce"},
      .generate = generate,
      .measure = measure,
      .symptom = "A bounce has the wrong speed or spin"};
}

}  // namespace slipcheck::laws::restitution
