// Coulomb's law of sliding: while a body slides in the direction d,
//
//   −J_t · d = μ J_n.
//
// μ is measured as the slope of a line through the running totals of the two sides. If a box carries a
// second body, J is the impulse on the two together. The slip falls by h (γ μ p − f · d) in a step, where
// γ is slip_gain times the total mass over the body's own, and the fit ends before theory has it stop.
//
// With N the total normal impulse of the k steps in the fit, the allowance on the slope is
//
//   μ (tol + α²) + (1 + μ²) θ + 3 (1 + μ) round(m V, k) / N.
//
// - Settling may start a spin, which turns a corner's slip by up to α = r ω / slip. Friction along d then
//   falls by the share 1 − cos α ≤ α² / 2. Twice that is a chosen margin.
// - μ is the tangent of the angle between J and n, so an error θ in that angle changes it by (1 + μ²) θ.
// - Rounding moves each point of the fit along both axes. An error in the normal total acts like μ times
//   as much in the friction total, which gives 1 + μ. The 3 is slope_error_gain.
//
// The symbols are listed in measure/allowance.hpp, and p, f, s, H, w and t in measure/body_on_floor.hpp.

#include <algorithm>

#include "properties/generate/scenarios.hpp"
#include "properties/measure/body_on_floor.hpp"
#include "properties/measure/geometry.hpp"

namespace slipcheck::laws::coulomb_slide {
namespace {

constexpr Quantity coefficient{"friction force over normal force", ""};
constexpr int fewest_steps = 5;

// Chosen limits of the fit. It ends while a quarter of the slip is left, so that no sound engine has
// stopped yet, or once α (rad) is no longer a small angle.
constexpr double least_slip_share = 0.25;
constexpr double largest_deviation = 0.5;

// How far braking moves the centre of pressure of box and rider from the box's middle, as a share of the
// box's least half width. The box tips at 1.
double tipping_share(const Body& box, const Vec3& box_position, const Body& rider, const Vec3& rider_position,
                     const Vec3& up, double friction) {
  const Vec3 shift = rider.mass / (rider.mass + box.mass) * (rider_position - box_position);
  const double height = extent_along(box, box.start.orientation, -up) + dot(shift, up);
  return (friction * height + norm(tangential(shift, up))) / least_half_width(box, up);
}

// A second body on the box's middle, which the floor's friction must brake too.
void add_rider(Draw& draw, const EngineInfo& engine, TwoBodyScene& draft) {
  const Shape shape = draw.one_of({Shape::box, Shape::sphere});
  const double mass = draft.body().mass * draw.scale(0.2, 2, 1);
  Body rider = draw_body(draw, shape, draft.size() / 4, mass);
  if (!engine.has_pair(shape, Shape::box) || !engine.has_pair(shape, draft.support_shape())) return;
  const Vec3& extents = draft.body().half_extents;
  if (shape == Shape::box) rider.half_extents = {extents.x / 2, extents.y / 2, extents.z / 4};
  rider.name = "rider";
  rider.start = draft.start();
  // On top of the box, with the gap that the box has above the floor.
  rider.start.position.z +=
      extents.z + extent_along(rider, rider.start.orientation, unit_z) + draft.start().position.z - extents.z;
  while (tipping_share(draft.body(), draft.start().position, rider, rider.start.position, unit_z,
                       draft.world().friction) > 0.92)
    rider.mass /= 2;
  rider.inertia = solid_inertia(rider);
  draft.scene.bodies.push_back(rider);
}

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  std::optional<TwoBodyScene> draft = draw_two_body_scene(
      draw, engine, {Shape::box, Shape::box, Shape::sphere, Shape::cylinder, Shape::hull, Shape::compound},
      Supports::floors);
  if (!draft) return std::nullopt;
  World& world = draft->world();
  world.friction = draw_friction(draw, 0.01);
  world.steps = 20;
  vary_weight(draw, engine, *draft);
  const double faster = draw.scale(1, 30, 1);
  slide(draw, *draft, 40 * (draw.chance(0.3) && draft->body().shape == Shape::box ? faster : 1));
  const double along = draw.uniform(2, -0.5) * world.friction * draft->pressing();
  if (draw.chance(0.4)) push(draw, engine, *draft, along * direction(draft->start().velocity));
  if (draw.chance(0.4) && draft->body().shape == Shape::box && draft->scene.loads.empty())
    add_rider(draw, engine, *draft);
  vary_floor_motion(draw, engine, *draft);
  return finish(draw, engine, std::move(*draft));
}

// Of three bodies without loads or overrides, the one furthest from the floor.
std::optional<int> find_rider(const Scene& scene) {
  const auto floor = std::ranges::find_if_not(scene.bodies, is_dynamic);
  if (scene.bodies.size() != 3 || std::ranges::count_if(scene.bodies, is_dynamic) != 2 ||
      !scene.loads.empty() || !scene.pairs.empty())
    return std::nullopt;
  const auto height = [&](const Body& body) {
    return &body == &*floor ? -1 : gap_between(*floor, floor->start, body, body.start);
  };
  return std::ranges::max_element(scene.bodies, {}, height) - scene.bodies.begin();
}

// Adds the rider's change of momentum to the floor's impulses, for as long as it is clear of the floor and
// cannot tip the box.
void carry(ContactHistory& history, const Body& rider, const std::vector<BodyState>& path,
           const Judging& judging) {
  for (int step = 0; step < history.steps(); ++step) {
    const double clearance =
        gap_between(history.support(), history.support_state(step + 1), rider, path[step + 1]);
    if (history.is_ball() || clearance < history.sizes.size ||
        tipping_share(history.body(), history.state(step).position, rider, path[step].position,
                      history.contacts[step].normal, history.friction) > 0.95) {
      history.impulses.resize(step);
      return;
    }
    StepImpulse& impulse = history.impulses[step];
    impulse.linear += rider.mass * (path[step + 1].velocity - path[step].velocity -
                                    history.dt() * history.scene.world.gravity);
    impulse.normal = dot(impulse.linear, history.contacts[step].normal);
    impulse.friction = tangential(impulse.linear, history.contacts[step].normal);
    impulse.uncertainty += exact_in_contact(judging, rider.mass * history.sizes.speed);
  }
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  Scene scene = trial.scene;
  Trajectory run{.states = runs[0].states};
  const std::optional<int> rider = find_rider(scene);
  std::vector<BodyState> rider_path;
  if (rider) {
    scene.bodies.erase(scene.bodies.begin() + *rider);
    for (Frame& frame : run.states) {
      rider_path.push_back(frame[*rider]);
      frame.erase(frame.begin() + *rider);
    }
  }
  std::optional<ContactHistory> history = read_contact_history(scene, run, judging);
  if (history && rider) carry(*history, trial.scene.bodies[*rider], rider_path, judging);
  const std::optional<BodyOnFloor> setup = history ? read_body_on_floor(*history) : std::nullopt;
  if (!setup) return undecided(not_a_body_on_a_floor);
  const Body& body = history->body();
  const double mass = body.mass + (rider ? trial.scene.bodies[*rider].mass : 0);
  const Vec3 heading = direction(setup->slip);
  if ((setup->spin != 0 && !history->is_ball()) ||
      !is_negligible(norm(tangential(setup->sideways, heading)), setup->pressing)) {
    return undecided("the body spins, or is pushed across its slip");
  }
  // The window comes from theory, so that an engine that stops the body too soon is still judged.
  const double mu = history->friction;
  const double braking = history->dt() * (slip_gain(body) * mass / body.mass * mu * setup->pressing -
                                          dot(setup->sideways, heading));
  int steps = 0;
  double slip_deviation = 0;  // rad: how far a corner's slip is turned by spin that settling started
  for (; steps < history->steps() &&
         norm(setup->slip) - (steps + 1) * braking > least_slip_share * norm(setup->slip);
       ++steps) {
    const double slip = norm(setup->slip) - std::max(0.0, (steps + 1) * braking);
    const double now = history->is_ball() ? 0 : outer_radius(body) * history->spin(steps) / slip;
    if (now > largest_deviation) break;
    slip_deviation = std::max(slip_deviation, now);
  }
  if (steps < fewest_steps) return undecided("the slide is too short to fit a rate");
  const auto opposing = [&](const StepImpulse& impulse) { return -dot(impulse.friction, heading); };
  const ImpulseRate rate = rate_per_normal_impulse(*history, steps, opposing);
  if (rate.normal_total < body.mass * setup->pressing * history->dt() * (steps - 1) / 2) {
    return undecided("the floor does not carry the body");
  }
  const double allowance =
      mu * (judging.iteration_tolerance + slip_deviation * slip_deviation) +
      (1 + mu * mu) * history->impulses[0].normal_error +
      slope_error_gain * (1 + mu) * rounding(judging, mass * history->sizes.speed, steps) / rate.normal_total;
  Comparisons comparisons(judging, runs[0]);
  plot_rate_so_far(comparisons, coefficient, *history, steps, opposing);
  comparisons.equal(coefficient, steps, rate.slope, mu, allowance, effect_within(mu, 1));
  comparisons.reach_if_sharp("slip", allowance, mu);
  comparisons.reach(trial.scene.loads.empty() ? "weight" : "load");
  if (rider) comparisons.reach("rider");
  if (history->support().motion == Motion::kinematic) comparisons.reach("moving floor");
  return result_with_contact(comparisons, *history, judging, mu);
}

}  // namespace

Law law() {
  return {.name = "coulomb-slide",
          .statement = "a sliding body slows at μ N / m, with N from gravity or from a load",
          .conditions =
              "A flat body without spin, or a ball, pushed only along its slip; a box may carry a second "
              "body. The rate is a line fit of friction against normal impulse, while theory leaves a "
              "quarter of the slip.",
          .allowance =
              "Converged: iteration tolerance × μ, plus the rounding of the fit, plus μ times the square of "
              "the angle by which any spin turns a corner's slip.",
          .driver = "friction coefficient",
          .regimes = {"slip"},
          .generate = generate,
          .measure = measure,
          .symptom = "A sliding body slows at the wrong rate"};
}

}  // namespace slipcheck::laws::coulomb_slide
