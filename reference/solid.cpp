#include "reference/solid.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "scene/shapes/shapes.hpp"

namespace slipcheck::reference {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

bool isotropic(const Body& body) {
  return body.inertia.x == body.inertia.y && body.inertia.y == body.inertia.z;
}

// Cramer's rule.
Vector solve_rows(const Axes& rows, const Vector& right) {
  const Axes adjugate{cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1])};
  return 1 / dot(rows[0], adjugate[0]) * to_world(adjugate, right);
}

// The implicit midpoint rule's m = (w + w') / 2: the root of m_i - w_i - c_i m_j m_k, by Newton's method.
std::optional<Vector> midpoint_spin(const Vector& w, const Vector& c) {
  constexpr int most_iterations = 40;
  // Convergence is quadratic, so a correction of 1e-25 leaves an error of 1e-50.
  const Real negligible_squared = 1e-50 * dot(w, w);
  const Real one = 1;
  Vector m = w;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    const Axes jacobian{Vector{one, -c.x * m.z, -c.x * m.y}, Vector{-c.y * m.z, one, -c.y * m.x},
                        Vector{-c.z * m.y, -c.z * m.x, one}};
    const Vector defect = m - w + Vector{jacobian[0].y * m.y, jacobian[1].z * m.z, jacobian[2].x * m.x};
    const Vector correction = solve_rows(jacobian, defect);
    m = m - correction;
    if (dot(correction, correction) <= negligible_squared) return m;
  }
  return std::nullopt;
}

Dimensions dimensions_of(const Body& body, const Geometry& geometry) {
  if (body.shape == Shape::plane) return {infinity, infinity, infinity};
  Dimensions dimensions{.smallest = geometry.surface ? infinity : model_of(body.shape).inradius(body)};
  for (const Piece& piece : geometry.pieces) {
    dimensions.bounding_radius = std::max(dimensions.bounding_radius, piece.arm + piece.radius);
    dimensions.turning_arm = std::max(dimensions.turning_arm, piece.arm);
  }
  return dimensions;
}

}  // namespace

Solid make_solid(const Body& body, const BodyState& state) {
  Solid solid{.body = &body, .geometry = geometry_of(body)};
  solid.dimensions = dimensions_of(body, *solid.geometry);
  set_state(solid, state);
  if (solid.dynamic()) {
    solid.inverse_mass = 1 / Real(body.mass);
    for (int axis = 0; axis < 3; ++axis) solid.inverse_inertia[axis] = 1 / Real(body.inertia[axis]);
  }
  return solid;
}

void set_state(Solid& solid, const BodyState& state) {
  solid.position = exact(state.position);
  const Quat& q = state.orientation;
  solid.orientation = {q.w, {q.x, q.y, q.z}};
  solid.axes = axes_of(solid.orientation);
  if (solid.body->motion != Motion::fixed)
    solid.velocity = {exact(state.velocity), exact(state.angular_velocity)};
  solid.approach = solid.velocity;
}

BodyState state_of(const Solid& solid) {
  const Vec3 axis = rounded(solid.orientation.axis);
  return {rounded(solid.position),
          {static_cast<double>(solid.orientation.w), axis.x, axis.y, axis.z},
          rounded(solid.velocity.linear),
          rounded(solid.velocity.angular)};
}

Twist response(const Solid& solid, const Twist& impulse) {
  const Vector linear = solid.inverse_mass * impulse.linear;
  if (isotropic(*solid.body)) return {linear, solid.inverse_inertia.x * impulse.angular};
  return {linear,
          to_world(solid.axes, each_times(solid.inverse_inertia, to_body(solid.axes, impulse.angular)))};
}

bool precess(Solid& solid, double h) {
  if (isotropic(*solid.body) || is_zero(solid.velocity.angular)) return true;
  constexpr double most_substeps = 64;
  const double substeps =
      std::clamp(std::ceil(2 * h * norm(rounded(solid.velocity.angular))), 1.0, most_substeps);
  const Vector inertia = exact(solid.body->inertia);
  const Vector differences{inertia.y - inertia.z, inertia.z - inertia.x, inertia.x - inertia.y};
  const Vector coupling = Real(h) / (2 * substeps) * each_times(differences, solid.inverse_inertia);
  Vector w = to_body(solid.axes, solid.velocity.angular);
  for (int substep = 0; substep < substeps; ++substep) {
    const std::optional<Vector> m = midpoint_spin(w, coupling);
    if (!m) return false;
    w = *m + *m - w;
  }
  solid.velocity.angular = to_world(solid.axes, w);
  return true;
}

void advance_pose(Solid& solid, const Twist& velocity, const Real& h) {
  solid.position = solid.position + h * velocity.linear;
  if (is_zero(velocity.angular)) return;
  solid.orientation = turned(solid.orientation, h * velocity.angular);
  solid.axes = axes_of(solid.orientation);
}

}  // namespace slipcheck::reference
