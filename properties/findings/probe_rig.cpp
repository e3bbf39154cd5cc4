#include "properties/findings/probe_rig.hpp"

#include <algorithm>
#include <numeric>

#include "properties/measure/transform.hpp"
#include "properties/trial/sanity.hpp"

namespace slipcheck::findings {
namespace {

constexpr double slab_thickness = 0.1;  // of its width, so that no friction of a probe tips it

std::optional<Body> floor_for(Shape shape, double size, const EngineInfo& engine) {
  Body floor{.name = "floor", .shape = Shape::plane, .motion = Motion::fixed};
  if (engine.has_pair(Shape::plane, shape)) return floor;
  if (!engine.has_pair(Shape::box, shape)) return std::nullopt;
  floor.shape = Shape::box;
  floor.half_extents = {size + 1, size + 1, 0.5};
  floor.start.position.z = -floor.half_extents.z;
  return floor;
}

}  // namespace

Scene ProbeRig::scene_of(const Setup& setup) const {
  const bool is_ball = !setup.is_slab && floor_for(Shape::sphere, setup.size, info());
  Body body{.name = "body", .shape = is_ball ? Shape::sphere : Shape::box, .mass = setup.mass};
  const double height = is_ball ? setup.size : slab_thickness * setup.size;
  if (is_ball) {
    body.radius = setup.size;
  } else {
    body.half_extents = {setup.size, setup.size, height};
  }
  body.inertia = solid_inertia(body);
  body.start = {
      .position = {0, 0, height + setup.gap}, .velocity = setup.velocity, .angular_velocity = setup.spin};
  const std::optional<Body> floor = floor_for(body.shape, setup.size, info());
  if (!floor) throw ProbeDeclined();
  return {.world = {.gravity = {0, 0, -setup.gravity},
                    .dt = setup.dt,
                    .steps = setup.steps,
                    .friction = setup.friction,
                    .restitution = setup.restitution},
          .bodies = {*floor, body}};
}

Scene ProbeRig::ball_scene_of(const Setup& setup) const {
  Scene scene = scene_of(setup);
  if (scene.bodies[1].shape != Shape::sphere) throw ProbeDeclined();
  return scene;
}

const Trajectory& ProbeRig::run(const Scene& scene) {
  for (const auto& [earlier, trajectory] : runs_) {
    if (earlier == scene) return trajectory;
  }
  // A crash or a hang is costly, so the first one ends the probing.
  if (has_erred_ || why_unsupported(info(), scene)) throw ProbeDeclined();
  Outcome outcome =
      std::move(simulate_batch(*instance_.engine, {&scene, 1}, {.options = instance_.options}).front());
  has_erred_ = outcome.status == Outcome::Status::error;
  if (outcome.status != Outcome::Status::ok || why_malformed(scene, outcome.trajectory) ||
      impossible_state(scene, outcome.trajectory))
    throw ProbeDeclined();
  return runs_.emplace_back(scene, std::move(outcome.trajectory)).second;
}

std::vector<BodyState> ProbeRig::flight(const Scene& scene, int body) {
  std::vector<BodyState> states;
  for (const Frame& frame : run({.world = scene.world, .bodies = {scene.bodies[body]}}).states)
    states.push_back(frame[0]);
  return states;
}

std::vector<Kick> ProbeRig::kicks(const Scene& scene, int body) {
  const std::vector<BodyState> free = flight(scene, body);
  const std::vector<Frame>& frames = run(scene).states;
  std::vector<Kick> kicks;
  for (std::size_t step = 1; step < frames.size(); ++step) {
    const auto added = [&](Vec3 BodyState::*member) {
      return (frames[step][body].*member - frames[step - 1][body].*member) -
             (free[step].*member - free[step - 1].*member);
    };
    kicks.push_back({added(&BodyState::velocity), added(&BodyState::angular_velocity), frames[step][body]});
  }
  return kicks;
}

Kick ProbeRig::last_loaded_kick(const Scene& scene, const Quat& tilt) {
  const double least_load = -scene.world.gravity.z * scene.world.dt / 5;
  std::vector<Kick> all = kicks(transformed(scene, {.turn = tilt}));
  const Quat back = inverse(tilt);
  for (Kick& kick : all)
    kick = {rotate(back, kick.velocity), rotate(back, kick.spin), transformed(kick.after, {.turn = back}, 0)};
  const auto last =
      std::find_if(all.rbegin(), all.rend(), [&](const Kick& kick) { return kick.velocity.z > least_load; });
  if (last == all.rend()) throw ProbeDeclined();
  return *last;
}

Scene in_other_order(Scene scene) {
  std::swap(scene.bodies[0], scene.bodies[1]);
  return scene;
}

double Readings::mean() const {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double Readings::spread() const {
  if (!std::isfinite(mean())) return HUGE_VAL;
  return *std::ranges::max_element(values) - *std::ranges::min_element(values);
}

}  // namespace slipcheck::findings
