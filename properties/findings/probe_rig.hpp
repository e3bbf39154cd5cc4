#pragma once

// Probe scenes: a few steps of one body, designed so that one mechanism can be measured whatever others the
// engine has. The symbols are those of properties/measure/allowance.hpp.

#include <deque>
#include <stdexcept>
#include <utility>

#include "properties/trial/engine_instance.hpp"

namespace slipcheck::findings {

// The engine cannot run a probe scene, so the probe shows nothing.
class ProbeDeclined : public std::exception {};

// A body over a level, fixed floor whose top is at z = 0. The body is a ball, or a flat box if the engine has
// no balls or `is_slab` is set. It is the scene's second body.
struct Setup {
  bool is_slab = false;
  double size = 0.25;  // m: the radius, or half the slab's width
  double mass = 1;
  double gap = 0;
  Vec3 velocity;
  Vec3 spin;
  double gravity = 0;  // m/s², downwards
  double dt = 0.002;
  int steps = 1;
  double friction = 0;
  double restitution = 0;
};

// An overlap that makes every engine see a contact, and that is too small for its removal to matter (m).
constexpr double touching = -1e-6;

// What a contact added to a body's velocities in one step.
struct Kick {
  Vec3 velocity;
  Vec3 spin;
  BodyState after;
};

// Every function throws ProbeDeclined if the engine lacks the shapes, or declines or fails the scene.
class ProbeRig {
 public:
  explicit ProbeRig(EngineInstance& instance) : instance_(instance) {}

  const EngineInfo& info() const { return instance_.info; }

  bool has_erred() const { return has_erred_; }

  Scene scene_of(const Setup& setup) const;
  // For probes that rest on a ball's geometry.
  Scene ball_scene_of(const Setup& setup) const;

  // A scene runs once, however many probes ask for it.
  const Trajectory& run(const Scene& scene);

  // The states of one body when nothing else is in the scene.
  std::vector<BodyState> flight(const Scene& scene, int body);

  // One for each step. The change in flight is taken off, and with it gravity and any damping.
  std::vector<Kick> kicks(const Scene& scene, int body = 1);

  // The last step in which the floor bore at least a fifth of the body's weight. The engine gets the scene
  // turned by `tilt`, and the kick is turned back.
  Kick last_loaded_kick(const Scene& scene, const Quat& tilt = {});

 private:
  EngineInstance& instance_;
  std::deque<std::pair<Scene, Trajectory>> runs_;
  bool has_erred_ = false;
};

// The same two bodies, created in the other order.
Scene in_other_order(Scene scene);

// What several probes measured of one number.
struct Readings {
  std::vector<double> values;

  double mean() const;
  double spread() const;  // the largest less the least; infinite if one is not a number
};

}  // namespace slipcheck::findings
