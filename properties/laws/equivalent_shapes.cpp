// Equivalent shapes: a hull of a box's corners, a compound of its halves, a compound of one part and a flat
// mesh or heightfield only describe a simple shape in another way. So a body that slides, rolls, rests or
// lands moves as in a twin scene of the simple shapes, in which a fault of friction or restitution cancels:
//
//   v(k) = v_twin(k),    ω(k) = ω_twin(k).
//
// An engine has other code for these shapes, with other points and other ties, so the runs agree only to
// first order. The allowance is that of `seam`. Off the floor, the speeds may differ by
//
//   S = 2 θ V + 2 w + 4 g h + round(X / h, 0),    θ = 2 φ + tol + round(X / ℓ),
//
// where w is the fastest that the twin bobs or rocks and φ its largest tilt, and along the floor by
//
//   A = 2 μ S + θ (S + g t).
//
// Both also get tol V + round(V, k). The impulses differ by at most m (S + A), at an arm of at most r, so the
// spins may differ by m r (S + A) / I for the least moment I. A lying body's height may differ by the four
// steps' travel 4 h S, plus d and twice a slop of 0.001 ℓ, where
//
//   d = 2 (the twin's deepest overlap) + h (w + the speed of a landing) + 4 ε X
//
// is how far it may have sunk, also between two frames. A landing may come a step earlier or later and needs
// time to settle, so those steps are not compared.
//
// A mesh is one surface, and its inner edges excuse nothing. The halves of a floor are two solids, and a sunk
// body really meets the second one's edge. As in `seam`, a round body then gets √(2 d / R) more in θ. Any
// other can be stopped by luck, so it is run again a twentieth of a step's travel further on, and the better
// run counts. The comparison ends near the cut unless that is over d, and under an eighth of a step's travel
// less d.
//
// A compound whose centre of mass is off its only part has no twin. While it stands on one point, at r from
// the centre of mass, the contact's impulse J acts there, and its angular impulse is
//
//   K = r × J.
//
// The sums of the two sides may differ by the sum over the steps of
//
//   |J| (2 h ω r + r θ + round(X)) + δ |J_t| + r σ + exact(|I| ω) + tumbling_slack.
//
// The arm may be taken at any time within the step, which moves it by h ω r, doubled as a margin. Friction
// may act anywhere across the gap or overlap δ. measure/contact_history.hpp gives this θ and σ, and
// measure/allowance.hpp the other symbols.

#include <fmt/format.h>

#include <algorithm>

#include "properties/generate/equivalent_scene.hpp"
#include "properties/generate/parts.hpp"
#include "properties/generate/solids.hpp"
#include "properties/measure/body_on_floor.hpp"
#include "properties/measure/geometry.hpp"
#include "properties/measure/impact.hpp"
#include "properties/measure/plain_shapes.hpp"
#include "properties/measure/tiled_floor.hpp"

namespace slipcheck::laws::equivalent_shapes {
namespace {

// Named for the shape that is under test, so that failures are grouped by it.
struct Quantities {
  Quantity along, off, spin, height;
};
constexpr Quantities of_hull{{"velocity along the floor with a hull", "m/s"},
                             {"velocity off the floor with a hull", "m/s"},
                             {"angular velocity with a hull", "rad/s"},
                             {"height with a hull", "m"}};
constexpr Quantities of_compound{{"velocity along the floor with a compound", "m/s"},
                                 {"velocity off the floor with a compound", "m/s"},
                                 {"angular velocity with a compound", "rad/s"},
                                 {"height with a compound", "m"}};
constexpr Quantities of_both{{"velocity along the floor with a hull and a compound", "m/s"},
                             {"velocity off the floor with a hull and a compound", "m/s"},
                             {"angular velocity with a hull and a compound", "rad/s"},
                             {"height with a hull and a compound", "m"}};
constexpr Quantities of_surface{{"velocity along flat triangles", "m/s"},
                                {"velocity off flat triangles", "m/s"},
                                {"angular velocity on flat triangles", "rad/s"},
                                {"height on flat triangles", "m"}};
constexpr Quantity offset_moment{"angular impulse about an offset centre of mass", "N m s"};

constexpr int settling_steps = 4;
constexpr double lead_of_second_run = 0.05;  // of a step's travel
constexpr double slop_share = 0.001;

// Chosen: a landing is at least this many times as fast as one step of gravity makes a body.
constexpr double least_landing_speed = 50;

// A scene that the law can judge, and its twin.
struct Pairing {
  Scene twin;
  int body = 0;
  Vec3 normal{};
  std::optional<FlatSurface> surface{};
  std::optional<Cut> cut{};  // of the floor
  double landing = 0;        // s; zero for a body that starts lying
  bool bounces = false;

  const Body& plain() const { return twin.bodies[body]; }
  const Body& floor() const { return twin.bodies[1 - body]; }
  bool has_second_run() const { return cut && lies_on_face(plain(), normal); }
};

// A plane, or a box that reaches further than the surface does.
Body floor_under(const FlatSurface& surface, const Body& given, bool is_box) {
  // `upright` has no answer for a vector that points straight down.
  const bool faces_down = surface.normal.z < 0;
  const Quat turn = inverse(upright(faces_down ? -surface.normal : surface.normal, {1, 0, 0}));
  Body floor = wall(given.name.c_str(), faces_down ? turn * Quat{0, 1, 0, 0} : turn);
  floor.friction = given.friction;
  floor.restitution = given.restitution;
  floor.start.position = surface.centre;
  if (!is_box) return floor;
  floor.shape = Shape::box;
  floor.half_extents = surface.radius * Vec3{1, 1, 0.25};
  floor.start.position -= floor.half_extents.z * surface.normal;
  return floor;
}

// Whether the body stays level, and friction's force is the same however the load is spread.
bool has_one_answer(const Pairing& pairing, double fall) {
  const Body& body = pairing.plain();
  const Vec3& normal = pairing.normal;
  const Vec3& spin = body.start.angular_velocity;
  const Vec3& gravity = pairing.twin.world.gravity;
  if (body.shape == Shape::sphere) return is_isotropic(body);
  if (!is_level(body, normal)) return false;
  if (lies_on_side(body, normal)) {
    const Vec3 axis = rotate(body.start.orientation, unit_z);
    return is_negligible(body.inertia.x - body.inertia.y, body.inertia.x) &&
           is_negligible(norm(cross(spin, axis)), norm(spin)) &&
           is_negligible(dot(body.start.velocity, axis), norm(body.start.velocity)) &&
           is_negligible(dot(gravity, axis), norm(gravity));
  }
  const double friction = friction_between(pairing.twin, 0, 1);
  if (friction == 0) return is_negligible(norm(tangential(spin, normal)), norm(spin));
  return spin == Vec3{} && is_safe_from_tipping(friction, extent_along(body, body.start.orientation, -normal),
                                                least_half_width(body, normal), (1 + friction) * fall);
}

// Whether the body lies on the floor, or lands on it once and soon. It notes which.
bool read_course(const Body& given, double fall, Pairing& pairing) {
  const World& world = pairing.twin.world;
  const Body& body = pairing.plain();
  const double gap = gap_between(pairing.floor(), pairing.floor().start, body, body.start);
  const double descent = -world.dt * dot(body.start.velocity, pairing.normal);
  const double restitution = restitution_between(pairing.twin, 0, 1);
  if (is_negligible(descent, fall + world.dt * norm(body.start.velocity)))
    return std::abs(gap) < fall / 4 && restitution == 0;
  pairing.landing = world.dt * gap / descent;
  pairing.bounces = restitution > 0;
  // An engine that waits for overlap must not take the middle of a piece through a surface.
  return gap > 0 && descent > least_landing_speed * fall && descent < inner_radius(given) / 2 &&
         (!pairing.bounces ||
          (world.restitution_threshold == 0 && restitution * descent > world.steps * fall));
}

std::optional<Pairing> read_pairing(const Trial& trial) {
  const Scene& scene = trial.scene;
  const World& world = scene.world;
  if (scene.bodies.size() != 2 || !scene.loads.empty() || scales_masses(scene) ||
      world.spinning_friction > 0 || world.rolling_friction > 0)
    return std::nullopt;
  Pairing pairing{.twin = scene, .body = is_dynamic(scene.bodies[0]) ? 0 : 1};
  const Body& given = scene.bodies[pairing.body];
  const Body& support = scene.bodies[1 - pairing.body];
  pairing.surface = flat_surface(support);
  pairing.cut = cut_of(support);
  const std::optional<Body> body = plain_shape(given);
  const std::optional<Body> floor =
      pairing.surface ? floor_under(*pairing.surface, support, trial.parameter(box_for_plane, 0) != 0)
                      : plain_shape(support);
  if (!body || !floor || !is_dynamic(*body) || body->shape == Shape::hull ||
      support.motion != Motion::fixed || (floor->shape != Shape::plane && floor->shape != Shape::box) ||
      (pairing.cut && cut_of(given)))
    return std::nullopt;
  pairing.twin.bodies[pairing.body] = *body;
  pairing.twin.bodies[1 - pairing.body] = *floor;
  pairing.normal = rotate(floor->start.orientation, unit_z);
  const double fall = -dot(world.gravity, pairing.normal) * world.dt * world.dt;
  const bool is_above =
      dot(body->start.position - floor->start.position, pairing.normal) > floor->half_extents.z;
  if (pairing.twin == scene || !is_above || !read_course(given, fall, pairing) ||
      !has_one_answer(pairing, fall))
    return std::nullopt;
  return pairing;
}

Vec3 second_run_shift(const Pairing& pairing) {
  return lead_of_second_run * pairing.twin.world.dt *
         tangential(pairing.plain().start.velocity, pairing.normal);
}

// The scene, perhaps its second run, and last the twin.
std::vector<Scene> scenes(const Trial& trial, const Judging& /*judging*/) {
  std::vector all{trial.scene};
  const std::optional<Pairing> pairing = read_pairing(trial);
  if (!pairing) return all;
  if (pairing->has_second_run()) {
    all.push_back(trial.scene);
    all.back().bodies[pairing->body].start.position += second_run_shift(*pairing);
  }
  all.push_back(pairing->twin);
  return all;
}

const Quantities& quantities_of_solids(const Scene& scene) {
  const auto has = [&](Shape shape) { return std::ranges::count(scene.bodies, shape, &Body::shape) > 0; };
  if (!has(Shape::compound)) return of_hull;
  return has(Shape::hull) ? of_both : of_compound;
}

// Holds the runs of the scene to that of its twin, which alone sets the allowances.
class TwinCheck {
 public:
  TwinCheck(const Scene& scene, const Pairing& pairing, std::span<const Trajectory> runs,
            const Judging& judging)
      : pairing_(pairing),
        world_(scene.world),
        body_(pairing.plain()),
        runs_(runs),
        judging_(judging),
        names_(pairing.surface ? of_surface : quantities_of_solids(scene)),
        sizes_(magnitudes(scene, {.states = {first_frame(scene)}})) {
    const Magnitudes of_twin = magnitudes(pairing.twin, runs.back());
    sizes_.reach = std::max(sizes_.reach, of_twin.reach);
    sizes_.speed = of_twin.speed;
    for (int frame = 0; frame <= world_.steps; ++frame) {
      deepest_ = std::max(deepest_, -least_gap(pairing.twin, runs.back().states[frame], 0));
      tilt_ = std::max(tilt_, tilt_since_start(body_, twin(frame), pairing.normal));
      if (has_settled(frame)) bobbing_ = std::max(bobbing_, bobbing_speed(twin(frame)));
    }
  }

  Measure judge() const {
    Comparisons comparisons(judging_, runs_[0]);
    for (int step = 1; step <= world_.steps && can_judge(step); ++step) {
      if (!has_settled(step)) continue;
      compare(best_run(step), step, comparisons);
      comparisons.reach_if_sharp("contact", allowances(step).along, sizes_.speed);
    }
    Measure measure =
        comparisons.result(world_.dt * norm(body_.start.velocity) / sizes_.size,
                           "the body starts at the floor's rim, or is sunk too deep at its cut");
    // Either run may be the wrong one.
    if (judging_.describe)
      measure.contact = fmt::format("expected is the same engine's result for a {} on a {}",
                                    name_of(body_.shape), name_of(pairing_.floor().shape));
    return measure;
  }

 private:
  struct Allowances {
    double along = 0, off = 0, spin = 0, height = 0;
  };

  const BodyState& twin(int frame) const { return runs_.back().states[frame][pairing_.body]; }

  bool has_settled(int frame) const {
    return pairing_.landing == 0 || frame > pairing_.landing / world_.dt + settling_steps;
  }

  double bobbing_speed(const BodyState& state) const {
    const Vec3& normal = pairing_.normal;
    const double rising = pairing_.bounces ? 0 : std::abs(dot(state.velocity, normal));
    if (lies_on_face(body_, normal))
      return rising + outer_radius(body_) * norm(tangential(state.angular_velocity, normal));
    const Vec3 end = body_.half_length * rotate(state.orientation, unit_z);
    return rising + std::abs(dot(cross(state.angular_velocity, end), normal));
  }

  // d of the top of the file.
  double sinking() const {
    const double descent = std::abs(dot(body_.start.velocity, pairing_.normal));
    return 2 * deepest_ + world_.dt * (bobbing_ + descent) + 4 * epsilon(judging_.precision) * sizes_.reach;
  }

  // Whether luck could stop both runs at the floor's cut in this step.
  bool can_catch_by_luck(int step) const {
    if (!pairing_.has_second_run()) return false;
    const auto& [point, across] = *pairing_.cut;
    const BodyState& state = twin(step - 1);
    const double advance = world_.dt * std::abs(dot(state.velocity, across));
    const double lead = std::abs(dot(second_run_shift(pairing_), across));
    const double to_edge =
        std::abs(dot(state.position - point, across)) - extent_along(body_, state.orientation, across);
    const double turning = world_.dt * outer_radius(body_) * norm(state.angular_velocity);
    const bool is_near = std::abs(to_edge) < sinking() + advance + lead + turning;
    return is_near && !(sinking() < lead && lead + sinking() < (advance - turning) / most_substeps);
  }

  bool can_judge(int step) const {
    const double margin = outer_radius(body_) + 2 * world_.dt * sizes_.speed;
    const Vec3& centre = twin(step - 1).position;
    if (pairing_.surface) return pairing_.surface->covers(centre, margin);
    return pairing_.floor().shape == Shape::plane ||
           (is_inside_rim(pairing_.floor(), centre, margin) && !can_catch_by_luck(step));
  }

  Allowances allowances(int step) const {
    const double dt = world_.dt;
    const bool rounds_the_cut = pairing_.cut && !pairing_.has_second_run();
    const double lean = (rounds_the_cut ? std::sqrt(2 * sinking() / body_.radius) : 0) + 2 * tilt_ +
                        judging_.iteration_tolerance + rounding(judging_, sizes_.reach / sizes_.size);
    const double converged =
        judging_.iteration_tolerance * sizes_.speed + rounding(judging_, sizes_.speed, step);
    const double off = 2 * (lean * sizes_.speed + bobbing_) + settling_steps * sizes_.acceleration * dt +
                       rounding(judging_, sizes_.reach / dt, 0);
    Allowances allowed{.along = converged + 2 * friction_between(pairing_.twin, 0, 1) * off +
                                lean * (off + sizes_.acceleration * step * dt),
                       .off = converged + off};
    allowed.spin = body_.mass * outer_radius(body_) * (allowed.along + allowed.off) /
                   std::min({body_.inertia.x, body_.inertia.y, body_.inertia.z});
    allowed.height = settling_steps * dt * allowed.off + sinking() + 2 * slop_share * inner_radius(body_);
    return allowed;
  }

  void compare(std::size_t run, int step, Comparisons& comparisons) const {
    const BodyState& found = runs_[run].states[step][pairing_.body];
    const BodyState& wanted = twin(step);
    const Vec3& normal = pairing_.normal;
    const Allowances allowed = allowances(step);
    const double speed = speed_in_play(sizes_);
    comparisons.equal(names_.along, step, tangential(found.velocity, normal),
                      tangential(wanted.velocity, normal), allowed.along, speed);
    comparisons.equal(names_.off, step, dot(found.velocity, normal), dot(wanted.velocity, normal),
                      allowed.off, speed);
    comparisons.equal(names_.spin, step, found.angular_velocity, wanted.angular_velocity, allowed.spin,
                      speed / inner_radius(body_));
    if (pairing_.landing > 0) return;
    comparisons.equal(names_.height, step, dot(found.position - body_.start.position, normal),
                      dot(wanted.position - body_.start.position, normal), allowed.height,
                      inner_radius(body_));
  }

  std::size_t best_run(int step) const {
    const auto ratio_of = [&](std::size_t run) {
      Comparisons alone({.profile = judging_.profile}, runs_[run]);
      compare(run, step, alone);
      return alone.result(0).ratio();
    };
    return pairing_.has_second_run() && ratio_of(1) < ratio_of(0) ? 1 : 0;
  }

  const Pairing& pairing_;
  const World& world_;
  const Body& body_;
  std::span<const Trajectory> runs_;
  const Judging& judging_;
  const Quantities& names_;
  Magnitudes sizes_;
  // The twin's, in m, rad and m/s.
  double deepest_ = 0, tilt_ = 0, bobbing_ = 0;
};

// A cylinder is left out, since the point of contact wanders on its rim.
bool has_offset_centre(const ContactHistory& history) {
  const Body& body = history.body();
  const World& world = history.scene.world;
  return history.on_floor() && body.parts.size() == 1 && body.parts[0].shape != Shape::cylinder &&
         !plain_shape(body) && world.spinning_friction == 0 && world.rolling_friction == 0;
}

Measure measure_offset_centre(const ContactHistory& history, const Judging& judging) {
  const Body& body = history.body();
  const double radius = outer_radius(body);
  const double offset = norm(body.parts[0].position);
  const double dt = history.dt();
  // No other point can reach the floor within a step, even if that is doubled.
  const double clearance = 2 * dt * history.sizes.speed;
  Comparisons comparisons(judging, history.run);
  Vec3 found, wanted;
  double allowance = 0, load = 0;
  for (int step = 0; step < history.steps(); ++step) {
    const ContactState& contact = history.contacts[step];
    if (contact.points != 1 || contact.next_gap < std::max(contact.gap, 0.0) + clearance) break;
    const StepImpulse& impulse = history.impulses[step];
    const BodyState& before = history.state(step);
    const BodyState& after = history.state(step + 1);
    const double gap = std::max(std::abs(contact.gap), std::abs(history.contacts[step + 1].gap));
    const double arm_error = radius * (2 * dt * history.spin(step) + impulse.normal_error) +
                             rounding(judging, history.sizes.reach);
    found += impulse.angular;
    wanted += cross(contact.point - before.position, impulse.linear);
    load += impulse.normal;
    allowance += norm(impulse.linear) * arm_error + gap * norm(impulse.friction) +
                 radius * impulse.uncertainty +
                 exact_in_contact(judging, norm(body.inertia) * history.spin(step)) +
                 tumbling_slack(body, before, after, dt);
    if (history.first_push() > step) continue;
    comparisons.equal(offset_moment, step + 1, found, wanted, allowance,
                      std::max(effect_within(offset, radius) * load, norm(wanted)));
    comparisons.reach_if_sharp("contact", allowance, offset * load);
  }
  return result_with_contact(comparisons, history, judging, 0, "the body never stands on one point");
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  if (const std::optional<Pairing> pairing = read_pairing(trial))
    return TwinCheck(trial.scene, *pairing, runs, judging).judge();
  const std::optional<ContactHistory> history = read_contact_history(trial.scene, runs[0], judging);
  if (history && has_offset_centre(*history)) return measure_offset_centre(*history, judging);
  return undecided(
      "the scene is neither a simple body and floor in other shapes, with one right answer, nor one offset "
      "part");
}

}  // namespace

Law law() {
  return {
      .name = "equivalent-shapes",
      .statement =
          "a box acts as the hull of its corners and as a compound of its halves, a plane as a flat mesh "
          "or heightfield, and a part as its own shape, about the body's centre of mass",
      .conditions =
          "One body slides, rolls, rests or lands level on a fixed floor, and either or both are described "
          "as another shape. With friction it is round, or slides on a face without spin. Or a compound of "
          "one part, off its centre of mass, rocks or tips on one point. With `box_for_plane`, a "
          "surface's twin is a box.",
      .allowance =
          "First order, against a twin of the simple shapes, as in `seam`. The inner edges of a surface "
          "get nothing for a sunk body, and the four steps after a landing are not compared. An offset "
          "body's angular impulse may be off by the impulse × the arm's travel in two steps, plus the "
          "tumbling slack.",
      .driver = "travel in a step over size",
      .regimes = {"contact"},
      .generate = draw_equivalent_shapes,
      .measure = measure,
      .scenes = scenes,
      .parameters = {box_for_plane},
      .symptom = "A hull, compound or mesh does not act as its shape",
      .shapes = {Shape::hull, Shape::compound, Shape::mesh, Shape::heightfield}};
}

}  // namespace slipcheck::laws::equivalent_shapes
