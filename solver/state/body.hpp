#pragma once

// A body during simulation, and the parts of a step that concern one body alone.

#include "solver/collision/collider.hpp"

namespace slipcheck::solver {

struct Geometry;

struct Velocity {
  Vec3 linear, angular;

  bool operator==(const Velocity&) const = default;
};

// The state is held in doubles, but between steps always with values that the working precision can
// represent.
struct RigidBody {
  Collider collider;  // with the position
  Quat orientation;
  Velocity velocity;
  Velocity approach;  // the velocity before this step's gravity and loads
  Motion motion = Motion::dynamic;
  int index = 0;     // in its scene
  double clock = 0;  // s into the step: the time of the pose, which a meeting moves on

  double inverse_mass = 0;    // zero unless dynamic, like the next two
  Vec3 inverse_root_inertia;  // 1 / sqrt(I), by principal axis
  Vec3 euler;                 // (I_y - I_z) / I_x and so on: the coefficients of Euler's equations

  double reach = 0;       // m: from the centre to the farthest point of the core, or of a shape within it
  double swing = 0;       // m: how far turning can carry the surface in this step
  double travel = 0;      // m: the same for turning and moving together
  double resolution = 0;  // m: the rounding error of the position of a point of the surface
  double odometer = 0;    // m: at least how far any point of the core has moved since the start
  Bounds bounds;          // holds all that the body can touch in this step

  const Geometry* geometry = nullptr;  // of a hull, a compound or a surface; the batch keeps it

  bool is_dynamic() const { return motion == Motion::dynamic; }
};

template <class Real>
double rounded(double x) {
  return static_cast<Real>(x);
}
template <class Real>
Vec3 rounded(const Vec3& v) {
  return {rounded<Real>(v.x), rounded<Real>(v.y), rounded<Real>(v.z)};
}
template <class Real>
Quat rounded(const Quat& q) {
  return {rounded<Real>(q.w), rounded<Real>(q.x), rounded<Real>(q.y), rounded<Real>(q.z)};
}

template <class Real>
RigidBody make_rigid_body(const Body& body, double mass_unit = 1);

// Advances the angular velocity by Euler's equations, keeping the energy and the size of the angular
// momentum.
void apply_gyroscopic_term(RigidBody& body, double dt);

// The world-frame vector sqrt(I)^-1 `scaled`, for `scaled` in the body frame.
inline Vec3 unscale_spin(const RigidBody& body, const Vec3& scaled) {
  return to_world(body.collider.axes, times(body.inverse_root_inertia, scaled));
}

// The change of angular velocity that an angular impulse causes.
inline Vec3 spin_from(const RigidBody& body, const Vec3& angular_impulse) {
  return unscale_spin(body, times(body.inverse_root_inertia, to_local(body.collider.axes, angular_impulse)));
}

// Of a dynamic body at this angular velocity, about its centre.
inline Vec3 angular_momentum(const RigidBody& body, const Vec3& spin) {
  const Vec3 local = to_local(body.collider.axes, spin);
  const Vec3 inverse = times(body.inverse_root_inertia, body.inverse_root_inertia);
  return to_world(body.collider.axes, {local.x / inverse.x, local.y / inverse.y, local.z / inverse.z});
}

// Moves the body by `shift` and turns it by the exponential map of `turn`.
template <class Real>
void displace(RigidBody& body, const Vec3& shift, const Vec3& turn);

}  // namespace slipcheck::solver
