// A small, sound engine that stands in for yours: speculative contacts and Gauss-Seidel in the Coulomb cone.

#include "ball_engine.hpp"

#include <algorithm>

using namespace slipcheck;

namespace {

struct Contact {
  Vec3 normal;  // out of the plane
  double gap = 0;
  double normal_impulse = 0;
  Vec3 friction_impulse;
};

// `vector` times the inertia, or with a power of -1 its inverse, in the world frame.
Vec3 times_inertia(const Body& ball, const BodyState& state, const Vec3& vector, int power) {
  Vec3 local = rotate(inverse(state.orientation), vector);
  for (int axis = 0; axis < 3; ++axis) local[axis] *= std::pow(ball.inertia[axis], power);
  return rotate(state.orientation, local);
}

// Updates one contact, and returns the size of the change in its impulse.
double relax(const World& world, const Body& ball, BodyState& state, Contact& contact) {
  const Vec3 arm = -ball.radius * contact.normal;
  const Vec3 velocity = state.velocity + cross(state.angular_velocity, arm);
  const double opening = dot(velocity, contact.normal);
  const double excess = opening + std::max(contact.gap, 0.0) / world.dt;
  const double normal = std::max(0.0, contact.normal_impulse - ball.mass * excess);

  const double give =
      1 / ball.mass + dot(arm, arm) / std::min({ball.inertia.x, ball.inertia.y, ball.inertia.z});
  const Vec3 wanted = contact.friction_impulse - (velocity - opening * contact.normal) / give;
  const Vec3 friction = std::min(norm(wanted), world.friction * normal) * direction(wanted);

  const Vec3 change =
      (normal - contact.normal_impulse) * contact.normal + friction - contact.friction_impulse;
  contact.normal_impulse = normal;
  contact.friction_impulse = friction;
  state.velocity += change / ball.mass;
  state.angular_velocity += times_inertia(ball, state, cross(arm, change), -1);
  return norm(change);
}

void solve(const World& world, const Body& ball, BodyState& state, std::vector<Contact>& contacts,
           int sweeps) {
  double first = 0;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    double change = 0;
    for (Contact& contact : contacts) change += relax(world, ball, state, contact);
    if (sweep == 0) first = change;
    if (change <= 1e-12 * first) return;
  }
}

void advance(const Scene& scene, const Body& ball, BodyState& state, int sweeps) {
  std::vector<Contact> contacts;
  for (const Body& plane : scene.bodies) {
    if (plane.shape != Shape::plane) continue;
    const Vec3 normal = rotate(plane.start.orientation, {0, 0, 1});
    contacts.push_back({normal, dot(state.position - plane.start.position, normal) - ball.radius});
  }
  state.velocity += scene.world.dt * scene.world.gravity;
  solve(scene.world, ball, state, contacts, sweeps);

  const Vec3 momentum = times_inertia(ball, state, state.angular_velocity, 1);
  state.position += scene.world.dt * state.velocity;
  state.orientation = normalized(rotation(scene.world.dt * state.angular_velocity) * state.orientation);
  state.angular_velocity = times_inertia(ball, state, momentum, -1);
  // Overlap is removed by position alone, which adds no speed.
  for (const Contact& contact : contacts) {
    state.position += 0.2 * std::max(0.0, -contact.gap - 1e-3 * ball.radius) * contact.normal;
  }
}

}  // namespace

void step_ball(const Scene& scene, Frame& states, int sweeps) {
  for (std::size_t index = 0; index < states.size(); ++index) {
    if (scene.bodies[index].motion == Motion::dynamic)
      advance(scene, scene.bodies[index], states[index], sweeps);
  }
}
