#pragma once

// Our own solver with some of an engine's mechanisms built in. It runs in double, so that its rounding is
// within the allowances of any engine.

#include <functional>
#include <memory>
#include <vector>

#include "properties/findings/tangents.hpp"
#include "slipcheck/engine.hpp"
#include "solver/state/body.hpp"
#include "solver/state/manifold.hpp"

namespace slipcheck::findings {

// A manifold in the middle of a step.
struct Touch {
  solver::Manifold<double>& contact;
  const solver::RigidBody& a;
  const solver::RigidBody& b;
  double dt;

  // m/s, positive when apart: at a point, before and after this step's gravity and loads.
  double opening_before(int point) const;
  double opening_after(int point) const;
};

// Turns the value that a pair should have into the one that acts. `first` comes first in the scene.
using ValueEdit = std::function<double(double value, const Body& first, const Body& second)>;

ValueEdit scaling(double scale);

// The edits of each list apply in order.
struct Imitation {
  ContactModel model;
  bool has_per_axis_mass = false;
  bool only_sweeps = false;          // has no direct method, so some stacks do not converge
  bool pyramid_is_inside = false;    // of the cone
  std::optional<Tangents> tangents;  // of the square's sides, or of the rows with their own masses
  std::vector<std::function<void(Scene&)>> scene_edits;
  std::vector<ValueEdit> friction_edits;
  std::vector<ValueEdit> restitution_edits;
  std::vector<std::function<void(solver::RigidBody&)>> before_step;
  std::vector<std::function<void(solver::RigidBody&, double dt)>> after_forces;
  std::vector<std::function<void(const Touch&)>> after_detection;
  std::vector<std::function<void(const Touch&)>> after_restitution;
};

// It declares `info`, so that it is given the same scenes and allowances as the engine that it imitates.
std::unique_ptr<Engine> make_imitating_engine(Imitation imitation, const EngineInfo& info);

}  // namespace slipcheck::findings
