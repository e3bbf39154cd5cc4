// Seam: a floor that is cut into flush tiles is the same solid, so a body that slides or rolls over it moves
// as it does in a twin scene on one box. A fault of friction is in both runs, and cancels:
//
//   v(k) = v_whole(k).
//
// The edge of a step down has only normals that point up or downstairs. So without friction, and with f the
// unit vector downstairs,
//
//   f · v(k) ≥ f · v_whole(k).
//
// An engine may let the body sink into the floor, and it then really meets the next tile's edge. Take it to
// be sunk by
//
//   d = 2 (the deepest overlap so far) + h (the fastest that a low point has risen or sunk) + 4 ε X.
//
// The 2 is chosen, for what is removed between two frames, and 4 ε X is the rounding of two positions and two
// half extents. A round body meets that edge with a normal that leans by √(2 d / R), and a box or capsule
// that is tilted by φ meets it with one that leans by φ, which is doubled in the same way:
//
//   θ = √(2 d / R) + 2 φ + tol + round(X / ℓ).
//
// The speed off the floor may then differ by
//
//   S = 2 θ V + 2 w + 4 g h + round(X / h, 0).
//
// θ V is the kick of that edge, and w is the fastest that the twin's own low points ever rise or sink. It
// runs four steps longer for that, since a tie at zero gap can make it that late. Each is doubled, since it
// can point either way. 4 g h is a fall of those four steps, which is the settling of one body in `rest`. The
// normal impulses so far differ by at most m S, so along the floor the runs may differ by
//
//   2 μ S + θ (S + g t),
//
// where the 2 covers √2 for a square friction limit. Both also get tol V + round(V, k).
//
// A sunk box can be stopped dead: if a step or substep ends with its front less than d into the next tile,
// the shortest way out is backwards. That is luck, so a box on n tiles is run n times, each a little further
// ahead, and the run that is nearest to the twin counts. If the runs are over d apart, and all within an
// eighth of a step's travel less d, then each of the n − 1 entries stops at most one of them, with up to
// eight substeps. The comparison ends at an entry for which that does not hold. A ghost contact stops them
// all. Cylinders, hulls and compounds have edges too, and count as boxes in this.
//
// The symbols are listed in measure/allowance.hpp.

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "properties/generate/two_body_scene.hpp"
#include "properties/measure/body_on_floor.hpp"
#include "properties/measure/geometry.hpp"
#include "properties/measure/impact.hpp"
#include "properties/measure/tiled_floor.hpp"

namespace slipcheck::laws::seam {
namespace {

constexpr Quantity along_floor{"velocity along a tiled floor", "m/s"};
constexpr Quantity off_floor{"velocity off a tiled floor", "m/s"};
constexpr Quantity downstairs{"velocity down a step", "m/s"};

// Chosen: all the runs of a box lie within this share of a step's travel, which leaves room under an eighth.
constexpr double spread_of_runs = 0.1;

constexpr int settling_steps = 4;

// Sets the step, and if that is not enough weakens gravity, so that gravity moves a body `fall` in one step.
void set_fall(const Draw& draw, World& world, double travel, double fall) {
  world.dt = step_for(draw, std::min(world.dt, std::sqrt(fall / -world.gravity.z)), travel);
  world.gravity.z = std::max(world.gravity.z, -fall / (world.dt * world.dt));
}

// A ball gets any spin. The others spin about the normal only without friction, and with it one on its side
// rolls.
void set_moving(Draw& draw, TwoBodyScene& draft, const Vec3& velocity, bool is_level_floor) {
  Body& body = draft.body();
  const bool on_side = (is_level_floor || body.shape == Shape::capsule) && sometimes_lay_on_side(draw, body);
  const bool has_friction = draft.world().friction > 0;
  const Vec3 rolling = cross(unit_z, velocity) / inner_radius(body);
  const Vec3 axis = draw.unit_vector();
  const double rate = draw.around_zero(0.3) * norm(velocity) / outer_radius(body);
  const bool spins = draw.chance(0.5);
  body.start.velocity = velocity;
  if (body.shape == Shape::sphere) {
    body.start.angular_velocity = spins ? 3 * rate * axis : rolling;
  } else if (on_side && has_friction) {
    body.start.orientation = rotation(std::numbers::pi / 2 * -direction(velocity));
    body.start.angular_velocity = rolling;
    make_isotropic(body);
  } else {
    // About an axis that is not principal, a spin would tip it.
    if (spins && !is_basic(body.shape)) make_isotropic(body);
    if (spins && !has_friction) body.start.angular_velocity = rate * unit_z;
  }
}

// The first seam is at x = 0. A flush floor may have another behind it, or one along x.
std::vector<Body> draw_tiles(Draw& draw, const TwoBodyScene& draft, double half_width, double drop) {
  const double radius = outer_radius(draft.scene.bodies[1]);
  const double thickness = draft.size() * draw.scale(1, 10, 2) + drop;
  const double behind = -radius * draw.uniform(1, 0.2);
  const double beside = radius * draw.around_zero(1);
  const int layout = drop > 0 ? 0 : draw.index(4);
  std::vector<double> xs{-half_width, 0, half_width};
  std::vector<double> ys{-half_width, half_width};
  if (layout == 2) xs.insert(xs.begin() + 1, behind);
  if (layout == 3) ys.insert(ys.begin() + 1, beside);
  std::vector<Body> tiles = tiles_between(xs, ys, thickness);
  tiles.back().half_extents.z -= drop / 2;
  tiles.back().start.position.z -= drop / 2;
  return tiles;
}

std::optional<Trial> generate(Draw& draw, const EngineInfo& engine) {
  const EngineInfo on_boxes = with_only_pairs(engine, {{Shape::box, Shape::box},
                                                       {Shape::box, Shape::sphere},
                                                       {Shape::box, Shape::capsule},
                                                       {Shape::box, Shape::cylinder},
                                                       {Shape::box, Shape::hull},
                                                       {Shape::box, Shape::compound}});
  std::optional<TwoBodyScene> draft = draw_two_body_scene(
      draw, on_boxes,
      {Shape::box, Shape::sphere, Shape::capsule, Shape::cylinder, Shape::hull, Shape::compound},
      Supports::thick_floors);
  if (!draft) return std::nullopt;
  World& world = draft->world();
  const double size = draft->size();
  const double travel = std::min(draw_slow_travel(draw, size), 1.0);
  const double any_drop = travel * draw.scale(0.005, 2, 0.1);
  const double drop = draw.chance(0.25) ? any_drop : 0;
  if (!draw.chance(0.65) || drop > 0) world.friction = 0;
  const bool must_roll = draft->body().shape == Shape::capsule && world.friction > 0;
  const double any_slope = draw.uniform(0, 0.6);
  const double slope = draw.chance(0.3) && !must_roll ? any_slope : 0;
  world.steps = 8 + draw.index(20);
  // Friction and the slope take at most a third of the speed.
  const double most_fall = travel / (3 * world.steps * (world.friction + slope + 1));
  set_fall(draw, world, travel, most_fall * draw.scale(0.02, 1, 0.3));
  world.gravity -= slope * world.gravity.z * draw_heading(draw);

  lay_flat(draw, *draft);
  const double any_angle = draw.around_zero(1);
  const double angle = draw.chance(0.6) ? any_angle : 0;
  const Vec3 heading{std::cos(angle), std::sin(angle), 0};
  set_moving(draw, *draft, travel / world.dt * heading, slope == 0);
  const double overlap = std::min(draft->pressing() * world.dt * world.dt / 20, size / 2000);
  set_gap(*draft, draw.chance(0.25) ? -overlap : 0);
  const Body& body = draft->body();
  const double front =
      extent_along(body, body.start.orientation, {1, 0, 0}) - (is_basic(body.shape) ? body.radius : 0);
  draft->start().position.x = -front - draw.uniform(1.5, 3.5) * travel * heading.x;

  std::vector<Body> bodies =
      draw_tiles(draw, *draft, 3 * outer_radius(body) + 2 * (world.steps + settling_steps) * travel, drop);
  bodies.push_back(body);
  return Trial{.scene = draw_viewpoint(draw, {.world = world, .bodies = std::move(bodies)}, size)};
}

// Whether friction's force is the same however the load is spread over the tiles.
bool has_unique_friction(const Body& body, const Vec3& normal, const World& world, double friction) {
  const BodyState& start = body.start;
  const double height = extent_along(body, start.orientation, -normal);
  const double speed = norm(start.velocity);
  if (body.shape == Shape::sphere) return true;
  if (lies_on_face(body, normal)) {
    return start.angular_velocity == Vec3{} &&
           is_safe_from_tipping(friction, height, least_half_width(body, normal),
                                (1 + friction) * -dot(world.gravity, normal) * world.dt * world.dt);
  }
  return is_negligible(norm(tangential(world.gravity, normal)), norm(world.gravity)) &&
         is_negligible(dot(start.velocity, rotate(start.orientation, unit_z)), speed) &&
         is_negligible(norm(height * start.angular_velocity - cross(normal, start.velocity)), speed);
}

// Whether the body has an edge that can meet the side of a tile.
bool has_edges(const Body& body) { return body.shape != Shape::sphere && body.shape != Shape::capsule; }

// The fastest that a point which may touch the floor rises or sinks.
double bobbing_speed(const Body& body, const BodyState& state, const Vec3& normal) {
  double fastest = 0;
  for (const Vec3& point : low_points(body, state, normal))
    fastest = std::max(fastest, std::abs(dot(point_velocity(state, point), normal)));
  return fastest;
}

// Nothing, unless the body lies on the floor and its motion has one right answer.
std::optional<TiledFloor> read_floor(const Scene& scene) {
  std::optional<TiledFloor> floor = read_tiled_floor(scene);
  if (!floor || !scene.loads.empty() || scene.world.spinning_friction > 0 || scene.world.rolling_friction > 0)
    return std::nullopt;
  const Body& body = scene.bodies[floor->body];
  const double fall = -dot(scene.world.gravity, floor->normal) * scene.world.dt * scene.world.dt;
  const double friction = friction_between(scene, floor->body, floor->tiles[0]);
  // What overhangs a foot, or a second foot, would meet a tile at another time.
  const bool has_one_front = is_basic(body.shape) || body.shape == Shape::cylinder ||
                             foot_of(body, floor->normal).value_or(Foot{}).is_outermost;
  const bool lies = has_one_front && is_level(body, floor->normal) &&
                    std::abs(gap_between(floor->whole, floor->whole.start, body, body.start)) < fall / 4 &&
                    std::abs(least_gap(scene, first_frame(scene), fall)) < fall / 4 &&
                    is_negligible(bobbing_speed(body, body.start, floor->normal), norm(body.start.velocity));
  const bool is_unique =
      friction == 0 || (floor->drop == 0 && has_unique_friction(body, floor->normal, scene.world, friction));
  return lies && is_unique ? floor : std::nullopt;
}

// The runs on the tiles, and last the twin.
std::vector<Scene> scenes(const Trial& trial, const Judging& /*judging*/) {
  const Scene& scene = trial.scene;
  std::vector all{scene};
  const std::optional<TiledFloor> floor = read_floor(scene);
  if (!floor) return all;
  const Body& body = scene.bodies[floor->body];
  const std::size_t count = has_edges(body) ? floor->tiles.size() : 1;
  const Vec3 ahead = spread_of_runs * scene.world.dt / static_cast<double>(count) * body.start.velocity;
  while (all.size() < count) {
    all.push_back(all.back());
    all.back().bodies[floor->body].start.position += ahead;
  }
  all.push_back(with_whole_floor(scene, *floor));
  all.back().world.steps += settling_steps;
  return all;
}

// Follows the runs on the tiles and the twin, step by step.
class Crossing {
 public:
  Crossing(const Scene& scene, const TiledFloor& floor, std::span<const Trajectory> runs,
           const Judging& judging)
      : scene_(scene),
        floor_(floor),
        body_(scene.bodies[floor.body]),
        runs_(runs),
        judging_(judging),
        twin_scene_(with_whole_floor(scene, floor)),
        sizes_(magnitudes(twin_scene_, runs.back())),
        parted_at_(runs.size() - 1) {
    for (int frame = 0; frame <= scene.world.steps + settling_steps; ++frame)
      twin_bobbing_ = std::max(twin_bobbing_, bobbing_speed(body_, whole(frame), floor.normal));
  }

  Measure judge() {
    Comparisons comparisons(judging_, runs_[0]);
    for (int step = 1; step <= scene_.world.steps; ++step) {
      observe(step);
      if (!can_judge(step)) break;
      compare(step, comparisons);
    }
    Measure result = comparisons.result(scene_.world.dt * norm(body_.start.velocity) / sizes_.size);
    if (!has_crossed_ && result.ratio() <= 1)
      return undecided("the body reaches no seam, or is a box that is sunk too deep for its speed");
    if (wants_contact(result, judging_) && parted_at_[0] > 0) result.contact = next_tile_text(parted_at_[0]);
    return result;
  }

 private:
  struct Allowances {
    double along = 0;
    double off = 0;
  };

  const BodyState& tiled(std::size_t run, int frame) const { return runs_[run].states[frame][floor_.body]; }
  const BodyState& whole(int frame) const { return runs_.back().states[frame][floor_.body == 0 ? 0 : 1]; }

  // The twin counts up to the end of the step. The others count up to its start, and only until they part
  // from the twin, so that no fault widens its own allowance.
  void observe(int step) {
    const auto see = [&](const Scene& scene, const Frame& frame, const BodyState& state) {
      deepest_ = std::max(deepest_, -least_gap(scene, frame, 0));
      bobbing_ = std::max(bobbing_, bobbing_speed(body_, state, floor_.normal));
      tilt_ = std::max(tilt_, tilt_since_start(body_, state, floor_.normal));
    };
    see(twin_scene_, runs_.back().states[step], whole(step));
    for (std::size_t run = 0; run < parted_at_.size(); ++run) {
      if (parted_at_[run] == 0) see(scene_, runs_[run].states[step - 1], tiled(run, step - 1));
    }
    for (const int index : floor_.tiles) {
      const Body& tile = scene_.bodies[index];
      if (gap_along_floor(tile, body_, whole(step - 1)) > 0 && gap_along_floor(tile, body_, whole(step)) <= 0)
        ++entries_;
    }
  }

  // d of the top of the file.
  double sinking() const {
    return 2 * deepest_ + scene_.world.dt * bobbing_ + 4 * epsilon(judging_.precision) * sizes_.reach;
  }

  // Whether luck can stop at most one of the runs at this tile in this step.
  bool stops_at_most_one(const Body& tile, int step) const {
    const double depth = sinking();
    std::vector<double> gaps;
    double least_advance = HUGE_VAL;
    bool is_near = false;
    for (std::size_t run = 0; run < parted_at_.size(); ++run) {
      if (parted_at_[run] > 0) continue;
      const BodyState& before = tiled(run, step - 1);
      const double gap = gap_along_floor(tile, body_, before);
      const double next_gap = gap_along_floor(tile, body_, coasted(before, scene_.world.dt));
      is_near = is_near || (gap > -depth && next_gap < depth);
      least_advance = std::min(least_advance, gap - next_gap);
      gaps.push_back(gap);
    }
    if (!is_near || least_advance < -depth) return true;  // the second is leaving the tile
    std::ranges::sort(gaps);
    const auto too_close = [&](double first, double second) { return second - first <= depth; };
    return std::ranges::adjacent_find(gaps, too_close) == gaps.end() &&
           gaps.back() - gaps.front() + depth < least_advance / most_substeps;
  }

  bool can_judge(int step) const {
    const double margin = outer_radius(body_) + 2 * scene_.world.dt * sizes_.speed;
    if (!is_inside_rim(floor_.whole, whole(step - 1).position, margin) ||
        !is_inside_rim(floor_.whole, tiled(0, step - 1).position, margin))
      return false;
    if (!has_edges(body_) || floor_.drop > sinking()) return true;
    return entries_ < floor_.tiles.size() && std::ranges::all_of(floor_.tiles, [&](int index) {
             return stops_at_most_one(scene_.bodies[index], step);
           });
  }

  Allowances allowances(int step) const {
    const double dt = scene_.world.dt;
    const double lean = (!lies_on_face(body_, floor_.normal) ? std::sqrt(2 * sinking() / body_.radius) : 0) +
                        2 * tilt_ + judging_.iteration_tolerance +
                        rounding(judging_, sizes_.reach / sizes_.size);
    const double off = 2 * lean * sizes_.speed + 2 * twin_bobbing_ +
                       settling_steps * sizes_.acceleration * dt + rounding(judging_, sizes_.reach / dt, 0);
    const double along = 2 * friction_between(scene_, floor_.body, floor_.tiles[0]) * off +
                         lean * (off + sizes_.acceleration * step * dt);
    const double converged =
        judging_.iteration_tolerance * sizes_.speed + rounding(judging_, sizes_.speed, step);
    return {along + converged, off + converged};
  }

  void compare_run(std::size_t run, int step, const Allowances& allowed, Comparisons& comparisons) const {
    const Vec3& found = tiled(run, step).velocity;
    const Vec3& wanted = whole(step).velocity;
    const Vec3& normal = floor_.normal;
    const double speed = effect_within(norm(body_.start.velocity), speed_in_play(sizes_));
    if (floor_.drop > 0) {
      comparisons.at_least(downstairs.of(run), step, dot(found, floor_.downstairs),
                           dot(wanted, floor_.downstairs), allowed.along, speed);
      return;
    }
    comparisons.equal(along_floor.of(run), step, tangential(found, normal), tangential(wanted, normal),
                      allowed.along, speed);
    comparisons.equal(off_floor.of(run), step, dot(found, normal), dot(wanted, normal), allowed.off, speed);
  }

  void plot_run(std::size_t run, int step, Comparisons& comparisons) const {
    const Vec3& found = tiled(run, step).velocity;
    comparisons.plot(downstairs.of(run), step, dot(found, floor_.downstairs));
    comparisons.plot(along_floor.of(run), step, tangential(found, floor_.normal));
    comparisons.plot(off_floor.of(run), step, dot(found, floor_.normal));
  }

  void compare(int step, Comparisons& comparisons) {
    const Allowances allowed = allowances(step);
    std::vector<double> ratios;
    for (std::size_t run = 0; run < parted_at_.size(); ++run) {
      plot_run(run, step, comparisons);
      Comparisons alone({.profile = judging_.profile}, runs_[run]);
      compare_run(run, step, allowed, alone);
      ratios.push_back(alone.result(0).ratio());
      if (ratios.back() > 1 && parted_at_[run] == 0) parted_at_[run] = step;
    }
    compare_run(std::ranges::min_element(ratios) - ratios.begin(), step, allowed, comparisons);
    if (entries_ == 0) return;
    has_crossed_ = true;
    comparisons.reach_if_sharp(floor_.drop > 0 ? "step down" : "flush seam", allowed.along,
                               norm(whole(step).velocity));
  }

  // Empty if the body is over every tile already.
  std::string next_tile_text(int step) const {
    const BodyState& before = tiled(0, step - 1);
    double nearest = HUGE_VAL;
    for (const int index : floor_.tiles) {
      const Body& tile = scene_.bodies[index];
      if (gap_along_floor(tile, body_, before) > 0)
        nearest = std::min(nearest, gap_between(tile, tile.start, body_, before));
    }
    if (nearest == HUGE_VAL) return "";
    return fmt::format(
        "gap {:.4g} mm to the nearest other tile before step {}, in which the run left its twin",
        1000 * nearest, step);
  }

  const Scene& scene_;
  const TiledFloor& floor_;
  const Body& body_;
  std::span<const Trajectory> runs_;
  const Judging& judging_;
  Scene twin_scene_;
  Magnitudes sizes_;

  std::vector<int> parted_at_;  // by run on the tiles: the first step beyond the allowance, or 0
  std::size_t entries_ = 0;     // how often the twin has come over another tile
  bool has_crossed_ = false;    // whether a step was judged after that
  double twin_bobbing_ = 0;     // m/s: w
  // The most so far, in m, m/s and rad.
  double deepest_ = 0, bobbing_ = 0, tilt_ = 0;
};

Measure measure(const Trial& trial, std::span<const Trajectory> runs, const Judging& judging) {
  const std::optional<TiledFloor> floor = read_floor(trial.scene);
  if (!floor) return undecided("the scene is not one body that lies on a tiled floor, with one right answer");
  return Crossing(trial.scene, *floor, runs, judging).judge();
}

}  // namespace

Law law() {
  return {
      .name = "seam",
      .statement =
          "a floor cut into flush tiles acts as the whole floor does, and a step down holds nothing back",
      .conditions =
          "One body lies on fixed boxes that fill a rectangle, without restitution or loads. With friction "
          "the tiles are flush, and it is a ball, a rolling capsule or cylinder, or a flat body that slides "
          "without spin. One with edges "
          "is run once for each tile, a little further ahead each time, and the best run counts, since one "
          "that has sunk can meet an edge by luck.",
      .allowance =
          "First order, against a twin on the whole floor: S = 2 θ V + 4 g h + twice the twin's own bobbing "
          "off the floor, and 2 μ S + θ (S + g t) along it, plus iteration tolerance × speed. θ is the lean "
          "of an edge's normal: √(2 d / R) for a round body that has sunk by d, and twice the tilt of a box.",
      .driver = "travel in a step over size",
      .regimes = {"flush seam", "step down"},
      .generate = generate,
      .measure = measure,
      .scenes = scenes,
      .symptom = "A body's motion changes where two floor tiles meet"};
}

}  // namespace slipcheck::laws::seam
