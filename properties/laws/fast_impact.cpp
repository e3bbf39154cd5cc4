// Fast impact: a body that moves half its size or more in a step.
//
// Bounce. An engine that waits for overlap finds such a body deep in its support, with all of its corners. So
// every engine is judged only where that changes nothing: on a plane or a thick box, and with all low points
// arriving at one speed u under the centre. Removing a deep overlap may tilt the body, so a box or capsule
// that spins must have isotropic inertia, or it would then tumble. Without gravity, and without friction
// unless a ball comes head on,
//
//   v' = v + (1 + e) u n,    ω' = ω.
//
// A twin has the same velocities, but a step and a gap so short that it moves a tenth of its size in one. It
// arrives at the same moment of a step. What it gets wrong is for `restitution` to report, so the allowance
// is twice the twin's error, a chosen margin, plus the allowance of that law:
//
//   tol u + θ V + exact(V) + round(X / h + κ V X / ℓ, 0),
//
// or four times this for a face, whose spin counts by the speed of its corners. An iteration that finds the
// depth in a box to the share tol finds its direction only to the angle α with 1 − cos α = tol. So along the
// face of a box, and for the spin, the allowance also has (1 + e) u √(2 tol).
//
// Passage. An engine with the feature `continuous` promises more, in any attitude and with any spin. The
// trial's parameter needs_continuous asks for these:
//
// - A body that starts over a face of a fixed box, or over another flat top, stays on that side, while it is
// too far from the rim to get
//   round. Its centre may be up to r beyond the far face, since only then is it wholly through.
// - Two centres do not pass within half the sum of the inner radii in a step, which is a chosen depth. This
//   needs their paths. Those are straight in a step without an impulse. Two balls by themselves stay on their
//   own sides of the plane in which they touch, and so does the line between their frames.
//
// The symbols are listed in measure/allowance.hpp.

#include <algorithm>

#include "properties/generate/ground.hpp"
#include "properties/generate/two_body_scene.hpp"
#include "properties/measure/body_on_floor.hpp"
#include "properties/measure/geometry.hpp"
#include "properties/measure/impact.hpp"
#include "properties/measure/paths.hpp"
#include "properties/measure/piece_gap.hpp"
#include "properties/measure/tiled_floor.hpp"

namespace slipcheck::laws::fast_impact {
namespace {

constexpr Quantity rebound{"rebound speed of a fast impact", "m/s"};
constexpr Quantity along_face{"velocity along the face after a fast impact", "m/s"};
constexpr Quantity flat_spin{"corner speed from spin after a fast, flat impact", "m/s"};
constexpr Quantity beyond_wall{"distance beyond the far face of a wall", "m"};
constexpr Quantity passed_through{"depth at which two bodies passed through each other", "m"};

// Of the size, in a step. The first is a little under a half, so that rounding leaves a half in.
constexpr double least_fast_travel = 0.499;
constexpr double slow_travel = 0.1;

constexpr double twin_error_margin = 2;

// Of a box that holds a body which is `travel` deep in it, while that moves `sideways`.
Vec3 thick_half_extents(const Body& body, double travel, double sideways) {
  const double thickness = travel + outer_radius(body);
  return {2 * thickness + sideways, 2 * thickness + sideways, thickness};
}

std::optional<Trial> draw_bounce(Draw& draw, const EngineInfo& engine) {
  std::optional<TwoBodyScene> draft = draw_two_body_scene(draw, engine, every_solid, Supports::thick_floors);
  if (!draft) return std::nullopt;
  World& world = draft->world();
  Body& body = draft->body();
  if (body.shape == Shape::hull || body.shape == Shape::compound) {
    shape_with_foot(draw_side_tape(draw), body, draft->size(), 1, Footing::any);
    draw_inertia(draw, body);
  }
  const Quat standing = body.start.orientation;
  const double size = draft->size();
  const double travel = draw_fast_travel(draw, size, world);
  world.gravity = {};
  world.restitution = draw_restitution(draw, engine);
  world.steps = 3 + Impact::steps;

  const Vec3 yaw = draw_heading(draw);
  const bool on_side = draw.chance(0.5);
  body.start.orientation =
      rotation({0, 0, std::atan2(yaw.y, yaw.x)}) *
      (on_side && body.points.empty() && body.parts.empty() ? normalized({1, 1, 0, 0}) : standing);
  set_gap(*draft, (1 + draw_phase_between_substeps(draw)) * travel);
  body.start.velocity.z = -travel / world.dt;
  const double slant = draw.uniform(0, 0.8);
  const Vec3 sideways = slant * travel / world.dt * draw_heading(draw);
  const Vec3 axis = draw.unit_vector();
  const double spin = draw.around_zero(0.3) / world.dt;
  if (draw.chance(0.6) || body.shape != Shape::sphere) world.friction = 0;
  if (draw.chance(0.7) && world.friction == 0) {
    make_isotropic(body);
    body.start.velocity += sideways;
    body.start.angular_velocity = spin * (body.shape == Shape::sphere ? axis : unit_z);
  }
  if (Body& support = draft->support(); support.shape == Shape::box) {
    support.half_extents = 1.1 * thick_half_extents(body, travel, world.steps * slant * travel);
    support.start.position.z = -support.half_extents.z;
  }
  return Trial{.scene = draw_viewpoint(draw, std::move(draft->scene), size)};
}

// A body at the origin in any attitude, often with spin.
Body draw_tumbling_body(Draw& draw, Shape shape, double size, double mass, double dt) {
  Body body = draw_body(draw, shape, size, mass);
  body.start.orientation = draw.orientation();
  const Vec3 axis = draw.unit_vector();
  const double turn = draw.uniform(0, 0.7);  // rad a step
  if (draw.chance(0.5)) body.start.angular_velocity = turn / dt * axis;
  return body;
}

// A body comes down on a thin wall whose top is at z = 0, on another body, or on one that lies before such a
// wall.
std::optional<Trial> draw_passage(Draw& draw, const EngineInfo& engine) {
  const std::optional<std::array<Shape, 2>> pair = draw_pair(draw, engine, every_solid);
  if (!pair) return std::nullopt;
  const auto [shape, other_shape] = *pair;
  const int kind = draw.index(3);
  const bool has_wall =
      kind != 1 && engine.has_pair(shape, Shape::box) && engine.has_pair(other_shape, Shape::box);
  const double size = draw_size(draw);
  const double mass = draw_mass(draw);
  Scene scene{.world = draw_world(draw, size)};
  World& world = scene.world;
  const double travel = draw_fast_travel(draw, size, world);
  world.restitution = draw_restitution(draw, engine);
  world.steps = 6;
  if (!draw.chance(0.3)) world.gravity = {};

  Body body = draw_tumbling_body(draw, shape, size, mass, world.dt);
  const double slant = std::max(0.0, draw.uniform(-1, 1));
  const Vec3 way = direction(slant * draw_heading(draw) - unit_z);
  body.start.velocity = travel / world.dt * way;
  double clear_distance = outer_radius(body) / -way.z;
  if (kind != 0 || !has_wall) {
    const double other_size = draw_related_size(draw, size, 1, 2);
    const double other_mass = mass * draw.scale(0.1, 10, 1);
    Body target = draw_tumbling_body(draw, other_shape, other_size, other_mass, world.dt);
    target.name = "target";
    target.start.position.z = outer_radius(target) + draw.uniform(0.01, 0.5) * travel;
    const Vec3 off_centre = draw.uniform(0, 0.9) * size * draw_heading(draw);
    body.start.position = target.start.position + tangential(off_centre, way);
    clear_distance = std::max(clear_distance, outer_radius(body) + outer_radius(target));
    scene.bodies.push_back(std::move(target));
  }
  const double lead = clear_distance + draw.uniform(0.01, 1) * travel;
  body.start.position -= lead * way;
  world.steps += static_cast<int>(lead / travel);
  scene.bodies.push_back(body);
  if (has_wall) {
    const double half_width = 2 * (lead + world.steps * travel);
    const std::array edges{-half_width, half_width};
    scene.bodies.insert(scene.bodies.begin(),
                        tiles_between(edges, edges, size * draw.scale(0.02, 1, 0.2))[0]);
    scene.bodies[0].name = "wall";
    const auto holds_both = [&](Shape sheet) {
      return engine.has_pair((*pair)[0], sheet) && engine.has_pair((*pair)[1], sheet);
    };
    for (const Shape sheet : {Shape::mesh, Shape::heightfield}) {
      if (scene.bodies[0].shape == Shape::box && holds_both(sheet) && draw.chance(0.3))
        scene.bodies[0] = recast_box(draw, scene.bodies[0], sheet, size);
    }
  }
  return Trial{draw_viewpoint(draw, std::move(scene), size), {{needs_continuous, 1}}};
}

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  const bool passes = draw.chance(0.5) && engine.has_feature("continuous");
  if (std::optional<Trial> trial = passes ? draw_passage(draw, engine) : std::nullopt) return trial;
  return draw_bounce(draw, engine);
}

bool asks_passage(const Trial& trial) { return trial.parameter(needs_continuous, 0) != 0; }

struct Bounce {
  int body = 0;
  int support = 0;
  Vec3 normal;
  double gap = 0;     // m, at the start
  double travel = 0;  // m: along the normal in one step
};

bool is_thick(const Body& box, const Body& body, const Bounce& bounce, const World& world) {
  const double sideways = world.steps * world.dt * norm(tangential(body.start.velocity, bounce.normal));
  const Vec3 needed = thick_half_extents(body, bounce.travel, sideways);
  return box.half_extents.z >= needed.z && is_inside_rim(box, body.start.position, needed.x) &&
         dot(body.start.position - box.start.position, bounce.normal) > box.half_extents.z;
}

// Whether all the low points arrive at one speed, around or under the centre, and friction has nothing to do.
bool lands_squarely(const Body& body, const Vec3& normal, bool has_friction) {
  const BodyState& start = body.start;
  const bool on_end = body.shape == Shape::capsule &&
                      is_negligible(norm(cross(rotate(start.orientation, unit_z), normal)), 1);
  if (!is_level(body, normal) && !on_end) return false;
  if (has_friction) {
    return body.shape == Shape::sphere && start.angular_velocity == Vec3{} &&
           is_negligible(norm(tangential(start.velocity, normal)), norm(start.velocity));
  }
  return body.shape == Shape::sphere || start.angular_velocity == Vec3{} ||
         (is_isotropic(body) &&
          is_negligible(norm(tangential(start.angular_velocity, normal)), norm(start.angular_velocity)));
}

std::optional<Bounce> read_bounce(const Scene& scene) {
  const World& world = scene.world;
  if (scene.bodies.size() != 2 || world.gravity != Vec3{} || !scene.loads.empty() || scales_masses(scene))
    return std::nullopt;
  const int index = is_dynamic(scene.bodies[0]) ? 0 : 1;
  const Body& body = scene.bodies[index];
  const Body& support = scene.bodies[1 - index];
  if (!is_dynamic(body) || support.motion != Motion::fixed) return std::nullopt;
  const Vec3 normal = rotate(support.start.orientation, unit_z);
  const Bounce bounce{index, 1 - index, normal, gap_between(support, support.start, body, body.start),
                      -world.dt * dot(body.start.velocity, normal)};
  const bool has_friction =
      friction_between(scene, 0, 1) > 0 || world.spinning_friction > 0 || world.rolling_friction > 0;
  const bool holds = support.shape == Shape::plane ||
                     (support.shape == Shape::box && is_thick(support, body, bounce, world));
  const bool is_whole = bounce.gap > 0 && bounce.gap < (world.steps - Impact::steps) * bounce.travel;
  const bool is_fast = bounce.travel >= least_fast_travel * inner_radius(body);
  return holds && is_whole && is_fast && lands_squarely(body, normal, has_friction) ? std::optional(bounce)
                                                                                    : std::nullopt;
}

std::vector<Scene> scenes(const Trial& trial, const Judging& /*judging*/) {
  const std::optional<Bounce> bounce = asks_passage(trial) ? std::nullopt : read_bounce(trial.scene);
  if (!bounce) return {trial.scene};
  Scene slow = trial.scene;
  Body& body = slow.bodies[bounce->body];
  const double share = slow_travel * inner_radius(body) / bounce->travel;
  slow.world.dt *= share;
  body.start.position -= (1 - share) * bounce->gap * bounce->normal;
  return {trial.scene, slow};
}

Measure judge_bounce(const Scene& scene, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<Bounce> bounce = read_bounce(scene);
  const std::optional<ContactHistory> history = read_contact_history(scene, runs[0], judging);
  if (!bounce || !history)
    return undecided("the scene is not a fast, square impact on a plane or thick box, without gravity");
  const Body& body = history->body();
  const Magnitudes sizes = magnitudes(scene, {.states = {first_frame(scene)}});
  const double dt = scene.world.dt;
  const double approach = bounce->travel / dt;
  const bool flat = history->contacts[0].points > 1;
  if (flat && ends_a_substep(bounce->gap / bounce->travel, rounding(judging, sizes.reach) / bounce->travel))
    return undecided("a face arrives just as a step or substep ends");
  const double threshold = scene.world.restitution_threshold;
  const double own_allowance =
      judging.iteration_tolerance * approach + history->impulses[0].normal_error * sizes.speed +
      exact_in_contact(judging, sizes.speed) +
      rounding(judging, sizes.reach * (1 / dt + inertia_ratio(body) * sizes.speed / sizes.size), 0);
  if (std::abs(approach - threshold) <= own_allowance)
    return undecided("the impact is on the bounce threshold");

  const double e = approach > threshold ? history->restitution : 0;
  const Vec3 expected = body.start.velocity + (1 + e) * approach * bounce->normal;
  const auto corner_speed = [&](const BodyState& state) {
    return flat ? outer_radius(body) * norm(state.angular_velocity - body.start.angular_velocity) : 0;
  };
  const BodyState& fast = runs[0].states.back()[bounce->body];
  const BodyState& slow = runs[1].states.back()[bounce->body];
  const double allowance = twin_error_margin * (norm(slow.velocity - expected) + corner_speed(slow)) +
                           (flat ? corners_of_a_face : 1) * own_allowance;
  const double misdirected = history->support().shape == Shape::box
                                 ? (1 + e) * approach * std::sqrt(2 * judging.iteration_tolerance)
                                 : 0;
  const Vec3& normal = bounce->normal;
  const int last = scene.world.steps;
  Comparisons comparisons(judging, runs[0]);
  for (int step = 0; step < last; ++step) {
    const BodyState& state = runs[0].states[step][bounce->body];
    comparisons.plot(rebound, step, dot(state.velocity, normal));
    comparisons.plot(along_face, step, tangential(state.velocity, normal));
    comparisons.plot(flat_spin, step, corner_speed(state));
  }
  comparisons.equal(rebound, last, dot(fast.velocity, normal), e * approach, allowance,
                    effect_within(e, 1) * approach);
  comparisons.equal(along_face, last, tangential(fast.velocity, normal), tangential(expected, normal),
                    allowance + misdirected, approach);
  if (flat) comparisons.at_most(flat_spin, last, corner_speed(fast), 0, allowance + misdirected, approach);
  comparisons.reach_if_sharp("thick support", allowance, approach);
  return comparisons.result(bounce->travel / sizes.size);
}

// The wall has a flat top, and its z axis is the one across the wall.
void judge_wall(const Scene& scene, const Trajectory& run, std::size_t wall_index, std::size_t index,
                double speed, Comparisons& comparisons) {
  const Body& wall = scene.bodies[wall_index];
  const Body& body = scene.bodies[index];
  const std::size_t pair = index * scene.bodies.size() + wall_index;
  const Vec3 across = rotate(wall.start.orientation, unit_z);
  const auto [low, high] = bounds_of(wall);
  const double half_thickness = (high.z - low.z) / 2;
  const Vec3 middle = wall.start.position + (high.z + low.z) / 2 * across;
  const double start_height = dot(body.start.position - middle, across);
  // Only a box is as flat from below.
  if ((wall.shape == Shape::box ? std::abs(start_height) : start_height) <
      half_thickness + inner_radius(body))
    return;
  const Vec3 normal = std::copysign(1, start_height) * across;
  const double radius = outer_radius(body);
  for (int step = 1; step <= scene.world.steps; ++step) {
    if (!is_inside_rim(wall, run.states[step - 1][index].position, radius + scene.world.dt * speed)) return;
    const double height = dot(run.states[step][index].position - middle, normal);
    comparisons.at_most(beyond_wall.of(pair), step, -height - half_thickness, 0, radius, 2 * radius);
    comparisons.reach(scene.bodies.size() > 2 ? "struck towards a wall" : "thin wall");
  }
}

// Of the largest ball about the centre that one piece holds. The centre of a compound may be in none.
double solid_radius(const Body& body) {
  if (body.shape != Shape::hull && body.shape != Shape::compound) return inner_radius(body);
  double depth = 0;
  for (const Piece& piece : pieces_of(body, {}))
    depth = std::max(depth, -piece_gap(piece, {.corners = {Vec3{}}}));
  return depth;
}

void judge_pair(const Scene& scene, const Trajectory& run, std::size_t a, std::size_t b, double tolerance,
                Comparisons& comparisons) {
  const Body& first = scene.bodies[a];
  const Body& second = scene.bodies[b];
  const bool are_lone_balls =
      scene.bodies.size() == 2 && first.shape == Shape::sphere && second.shape == Shape::sphere;
  if (solid_radius(first) == 0 || solid_radius(second) == 0) return;
  const double radii = solid_radius(first) + solid_radius(second);
  for (int step = 1; step <= scene.world.steps; ++step) {
    const Frame& from = run.states[step - 1];
    const Frame& to = run.states[step];
    const auto flies = [&](std::size_t i) {
      return norm(to[i].velocity - from[i].velocity - scene.world.dt * scene.world.gravity) <= tolerance;
    };
    if (!are_lone_balls && !(flies(a) && flies(b))) continue;
    const double distance =
        passing_distance({first, from[a], to[a]}, {second, from[b], to[b]}).value_or(radii);
    comparisons.at_most(passed_through.of(a * scene.bodies.size() + b), step, radii - distance, 0, radii / 2,
                        radii);
    if (scene.bodies.size() == 2) comparisons.reach("fast pair");
  }
}

Measure judge_passage(const Scene& scene, const Trajectory& run, const Judging& judging) {
  const Magnitudes sizes = magnitudes(scene, run);
  const double travel = scene.world.dt * magnitudes(scene, {.states = {first_frame(scene)}}).speed;
  const auto is_driven = [](const Body& body) { return body.motion == Motion::kinematic; };
  if (!scene.loads.empty() || scales_masses(scene) || std::ranges::any_of(scene.bodies, is_driven) ||
      travel < least_fast_travel * sizes.size || least_gap(scene, first_frame(scene), 0) < 0)
    return undecided(
        "no body is fast, or the scene has an overlap, loads, scaled masses or a moving support");
  Comparisons comparisons(judging, run);
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    if (!is_dynamic(scene.bodies[i])) continue;
    for (std::size_t j = 0; j < scene.bodies.size(); ++j) {
      const Body& other = scene.bodies[j];
      if (is_dynamic(other)) {
        if (j < i) judge_pair(scene, run, i, j, rounding(judging, sizes.speed), comparisons);
      } else if (flat_top(other)) {
        judge_wall(scene, run, j, i, sizes.speed, comparisons);
      }
    }
  }
  return comparisons.result(travel / sizes.size, "the scene has no wall and no pair to pass through");
}

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  return asks_passage(trial) ? judge_passage(trial.scene, runs[0], judging)
                             : judge_bounce(trial.scene, runs, judging);
}

}  // namespace

Law law() {
  return {.name = "fast-impact",
          .statement =
              "a body that moves half to ten times its size in a step bounces as a slow one does, and with "
              "the feature continuous it passes through nothing",
          .conditions =
              "For every engine: a ball, a flat body or a level or upright capsule or cylinder meets a plane "
              "or a box too "
              "thick to cross in a step, without gravity, and without friction unless a ball comes head on. "
              "For one that declares continuous: thin walls, pairs and a body struck towards a wall, in any "
              "attitude and with spin.",
          .allowance =
              "Converged: that of restitution, plus √(2 × iteration tolerance) of the impulse along the face "
              "of a box, plus twice the error of a twin whose step is short enough to make it slow. A body "
              "has passed through once it is wholly beyond a wall, or its centre has gone by another's "
              "within half the sum of their inner radii.",
          .driver = "travel in a step over size",
          .regimes = {"thick support"},
          .generate = generate,
          .measure = measure,
          .scenes = scenes,
          .parameters = {needs_continuous},
          .symptom = "A fast body bounces wrongly or passes through"};
}

}  // namespace slipcheck::laws::fast_impact
