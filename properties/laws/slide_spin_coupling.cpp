// Sliding and spinning share one friction limit: a point that spends its friction against the slide has
// none left against the spin. Take any test motion of the face, with velocity u and spin Ω about n. If the
// point at a_i carries the share N_i of the load, friction's work against that motion is bounded:
//
//   −J_t · u − K_n Ω ≤ J_n (μ max Σ N_i |u + Ω n × a_i| + μ_s |Ω|)
//
// K is the angular impulse about the middle of the face. Its tangential part gives the centre of pressure,
// n × K / J_n, and the maximum is over all loads that have that centre. The test motions are scaled so
// that no corner is faster than 1, which gives both sides the unit N s. Three chosen mixtures of slide and
// spin are tried, since an engine that limits the two separately is furthest out between the extremes.
//
// With ρ the distance to a corner, the allowance is
//
//   μ J_n (tol + h ω ρ / w + 2 (1 + μ) β) + 2 (1 + μ) (σ + σ_K / w).
//
// - The corners travel h ω ρ within the step, and so does the load, as a share of the half width w.
// - β is the corners' greatest distance from the floor, over w. An engine may put its points that far from
//   ours, and an impulse of up to (1 + μ) J_n acts there, which shifts the centre of pressure by (1 + μ) β
//   half widths.
// - σ_K = round(κ |I| ω + X J_n) + tumbling_slack is the uncertainty of K. It and σ enter the left side
//   once, and the right side μ times through J_n and the centre of pressure.
//
// The symbols are listed in measure/allowance.hpp, and w in measure/body_on_floor.hpp.

#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/body_on_floor.hpp"

namespace slipcheck::laws::slide_spin_coupling {
namespace {

constexpr Quantity braking{"friction work on a unit motion", "N s"};

// Chosen: the centre of pressure has two coordinates, and the effects of an error on each are added.
constexpr double face_axes = 2;

// Of the test motions: the share of the fastest corner's speed that is spin.
constexpr std::array shares_of_spin{0.3, 0.5, 0.7};

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<TwoBodyScene> draft = draw_two_body_scene(
      draw, engine, {Shape::box, Shape::cylinder, Shape::hull, Shape::compound}, Supports::floors);
  if (!draft) return std::nullopt;
  World& world = draft->world();
  world.friction = draw_friction(draw, 0.02);
  world.steps = 12;
  spin_in_place(draw, *draft, draw.uniform(15, 40));
  Vec3& spin = draft->start().angular_velocity;
  spin.z = std::clamp(spin.z, -0.03 / world.dt, 0.03 / world.dt);
  const double ratio = draw.scale(0.2, 5, 1);
  draft->start().velocity = ratio * outer_radius(draft->body()) * std::abs(spin.z) * draw_heading(draw);
  return finish(draw, engine, std::move(*draft));
}

// The most work that friction at four corners can do against a motion, per unit of μ J_n, when the load
// is centred at (x, y) in half widths. That leaves one freedom, the split between the two diagonals, and
// the work is linear in it. Load anywhere inside the face does less, as slip speed is convex.
double most_work(const std::array<Vec3, 2>& face, double x, double y, const Vec3& velocity,
                 const Vec3& spin) {
  const auto work_at = [&](double diagonal) {
    double work = 0;
    for (const double i : {-1, 1}) {
      for (const double j : {-1, 1}) {
        work += (1 + i * x + j * y + i * j * diagonal) / 4 *
                norm(velocity + cross(spin, i * face[0] + j * face[1]));
      }
    }
    return work;
  };
  return std::max(work_at(std::abs(x + y) - 1), work_at(1 - std::abs(x - y)));
}

// The same for any foot within the distance ρ of the middle, with the load centred at c. A point's squared
// slip speed is at most u² + Ω² ρ² + 2 u · Ω × a, which is linear in its place a. The root is concave, so the
// mean over any load is at most the root of that at c. Two points on the rim of a disc attain it.
double most_work_within(double radius, const Vec3& centre, const Vec3& velocity, const Vec3& spin) {
  const Vec3 load = std::min(norm(centre), radius) * direction(centre);
  return std::sqrt(std::max(0.0, dot(velocity, velocity) + dot(spin, spin) * radius * radius +
                                     2 * dot(velocity, cross(spin, load))));
}

void judge_step(const ContactHistory& history, const BodyOnFloor& setup, int step, const Judging& judging,
                Comparisons& comparisons) {
  const StepImpulse& impulse = history.impulses[step];
  const Vec3& normal = setup.normal;
  const Quat& orientation = history.state(step).orientation;
  const std::array face{rotate(orientation, setup.face[0]), rotate(orientation, setup.face[1])};
  const double radius = setup.corner_radius();
  const Body& body = history.body();
  const bool is_box = body.shape == Shape::box;
  const double half_width = is_box ? std::min(norm(face[0]), norm(face[1])) : setup.foot.half_width;
  // The couple about the middle of the face, whose tangential part locates the centre of pressure.
  const Vec3 couple = impulse.angular + setup.height * cross(normal, impulse.linear);
  const Vec3 centre = cross(normal, couple) / impulse.normal;
  const auto work_against = [&](const Vec3& velocity, const Vec3& spin) {
    if (!is_box) return most_work_within(radius, centre, velocity, spin);
    const auto share_of = [&](const Vec3& half) {
      return std::clamp(dot(centre, half) / dot(half, half), -1.0, 1.0);
    };
    return most_work(face, share_of(face[0]), share_of(face[1]), velocity, spin);
  };
  const double mu = history.friction;
  const double tilt = (setup.rocking(orientation) / 2 + std::abs(history.contacts[step].gap)) / half_width;
  const double couple_uncertainty =
      rounding(judging, inertia_ratio(body) * norm(body.inertia) * history.spin(step) +
                            history.sizes.reach * impulse.normal) +
      tumbling_slack(body, history.state(step), history.state(step + 1), history.dt());
  const double share = judging.iteration_tolerance + history.dt() * history.spin(step) * radius / half_width +
                       face_axes * (1 + mu) * tilt;
  const double allowance = mu * impulse.normal * share +
                           face_axes * (1 + mu) * (impulse.uncertainty + couple_uncertainty / half_width);
  const double twist = dot(couple, normal);
  // Motions that the friction opposes, each with a fastest corner of at most unit speed.
  for (std::size_t motion = 0; motion < shares_of_spin.size(); ++motion) {
    const double by_spin = shares_of_spin.at(motion);
    const Vec3 velocity = (by_spin - 1) * direction(impulse.friction);
    const double spin = -std::copysign(by_spin / radius, twist);
    const double limit = impulse.normal * (mu * work_against(velocity, spin * normal) +
                                           history.scene.world.spinning_friction * std::abs(spin));
    comparisons.at_most(braking.of(motion), step + 1, -dot(impulse.friction, velocity) - twist * spin, limit,
                        allowance, history.friction_effect(step));
  }
  const double spinning = radius * std::abs(dot(history.state(step + 1).angular_velocity, normal));
  const double sliding = norm(slip_below_centre(history, setup, step + 1));
  if (spinning < 5 * sliding && sliding < 5 * spinning)
    comparisons.reach_if_sharp("slides and spins", allowance, mu * impulse.normal);
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<ContactHistory> history = read_contact_history(trial.scene, runs[0], judging);
  const std::optional<BodyOnFloor> setup = history ? read_body_on_floor(*history) : std::nullopt;
  if (!setup || history->is_ball()) return undecided(not_a_body_on_a_floor);
  Comparisons comparisons(judging, runs[0]);
  for (int step = 0; step < history->steps(); ++step) {
    if (history->impulses[step].pushes()) judge_step(*history, *setup, step, judging, comparisons);
  }
  const double spinning = setup->corner_radius() * std::abs(setup->spin);
  return result_with_contact(comparisons, *history, judging,
                             spinning > 0 ? spinning / (spinning + norm(setup->slip)) : 0,
                             "the floor does not carry the body");
}

}  // namespace

Law law() {
  return {
      .name = "slide-spin-coupling",
      .statement =
          "friction's force and torque together stay within what some distribution of the load can give",
      .conditions = "A flat body. The load may lie anywhere on its face that balances the measured couple.",
      .allowance =
          "First order: μ J_n × (iteration tolerance + the corners' travel in one step and their distance "
          "from the floor, over the half width), plus rounding.",
      .driver = "share of a corner's slip that is spin",
      .regimes = {"slides and spins"},
      .generate = generate,
      .measure = measure,
      .symptom = "A box that slides and spins is braked too hard"};
}

}  // namespace slipcheck::laws::slide_spin_coupling
