// Angular momentum about the contact point: every impulse of a floor acts at the ball's lowest point, so
// it has no moment about that point. For a ball of isotropic inertia, the part along the floor of
//
//   H = I ω + m R n × v    (kg m²/s)
//
// does not change, whatever the friction, restitution or gap. With K the contact's angular impulse about
// the centre, the law for each step is K_t + R n × J = 0. Gravity and loads are already taken out of J and
// K.
//
// The allowance is exact((m R + I / R) V + X |J|) + R θ |J|.
//
// - (m R + I / R) V bounds the two terms of H, since |v| and R |ω| are at most V.
// - X |J| is the moment of J about a lever arm that is a difference of coordinates as large as X.
// - A normal that is off by θ moves the contact point by R θ.
//
// The symbols are listed in measure/allowance.hpp.

#include "properties/generate/scenarios.hpp"
#include "properties/measure/contact_history.hpp"

namespace slipcheck::laws::contact_angular_momentum {
namespace {

constexpr Quantity momentum{"m v R + I ω", "kg m²/s"};

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<TwoBodyScene> draft = draw_two_body_scene(draw, engine, {Shape::sphere}, Supports::floors);
  if (!draft) return std::nullopt;
  make_isotropic(draft->body());
  if (draw.chance(0.6)) {
    throw_at_support(draw, engine, *draft);
    draft->world().rolling_friction = 0;
  } else {
    drop_ball(draw, engine, *draft);
    draft->world().steps /= 2;
  }
  return finish(draw, engine, std::move(*draft));
}

// The gain of H in one step.
Vec3 momentum_change(const ContactHistory& history, int step) {
  const StepImpulse& impulse = history.impulses[step];
  const Vec3& normal = history.contacts[step].normal;
  return tangential(impulse.angular, normal) + history.body().radius * cross(normal, impulse.linear);
}

// The two terms of H are added as lengths, since backspin can make them cancel.
double momentum_effect(const ContactHistory& history, int step) {
  const Body& ball = history.body();
  const BodyState& state = history.state(step);
  const Vec3& normal = history.contacts[step].normal;
  const double arm_mass = ball.mass * ball.radius;
  return effect_within(norm(tangential(spin_momentum(ball, state), normal)) +
                           arm_mass * norm(tangential(state.velocity, normal)),
                       arm_mass * speed_in_play(history.sizes));
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<ContactHistory> history = read_contact_history(trial.scene, runs[0], judging);
  if (!history) return undecided(not_one_body_and_support);
  const Body& ball = history->body();
  if (!history->is_ball() || !is_isotropic(ball) || !history->on_floor() ||
      trial.scene.world.rolling_friction > 0) {
    return undecided("the scene is not a ball of isotropic inertia on a floor, without rolling friction");
  }
  Comparisons comparisons(judging, runs[0]);
  const double terms = (ball.mass * ball.radius + ball.inertia.x / ball.radius) * history->sizes.speed;
  double hardest = 0;
  double gap_then = 0;
  for (int step = 0; step < history->steps(); ++step) {
    const StepImpulse& impulse = history->impulses[step];
    const ContactState& contact = history->contacts[step];
    const BodyState& state = history->state(step);
    const Vec3 before = tangential(spin_momentum(ball, state), contact.normal) +
                        ball.mass * ball.radius * cross(contact.normal, state.velocity);
    const double allowance = exact_in_contact(judging, terms + history->sizes.reach * norm(impulse.linear)) +
                             ball.radius * impulse.normal_error * norm(impulse.linear);
    if (step == 0) comparisons.plot(momentum, 0, before);
    comparisons.equal(momentum, step + 1, before + momentum_change(*history, step), before, allowance,
                      momentum_effect(*history, step));
    reach_contact_regimes(comparisons, *history, step);
    if (norm(impulse.friction) > hardest) {
      hardest = norm(impulse.friction);
      gap_then = contact.gap;
    }
  }
  return result_with_contact(comparisons, *history, judging, gap_then / ball.radius);
}

}  // namespace

Law law() {
  return {.name = "contact-angular-momentum",
          .statement = "a ball on a fixed plane keeps m v R + I ω",
          .conditions =
              "Isotropic inertia, no rolling friction. What loads and gravity along the floor add is taken "
              "off first.",
          .allowance =
              "Exact, step by step: the rounding of the momentum, and of a lever arm found from positions.",
          .driver = "gap at the largest friction impulse / radius",
          .regimes = {"impact", "slip"},
          .generate = generate,
          .measure = measure,
          .symptom = "A ball's spin does not match the speed that friction takes"};
}

}  // namespace slipcheck::laws::contact_angular_momentum
