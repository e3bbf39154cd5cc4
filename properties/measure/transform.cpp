#include "properties/measure/transform.hpp"

#include "properties/measure/mechanics.hpp"

namespace slipcheck {
namespace {

Vec3 polar(const Vec3& v, const Transform& transform) {
  return rotate(transform.turn, transform.mirror ? Vec3{-v.x, v.y, v.z} : v);
}

// Spins and torques are axial vectors: a mirror keeps their component along its normal.
Vec3 axial(const Vec3& v, const Transform& transform) {
  return rotate(transform.turn, transform.mirror ? Vec3{v.x, -v.y, -v.z} : v);
}

// Each of these shapes is also its own mirror image in its x axis. One that is not must be reflected here.
void scale_shape(Body& body, double length) {
  switch (body.shape) {
    case Shape::box:
      body.half_extents = length * body.half_extents;
      return;
    case Shape::capsule:
    case Shape::sphere:
      body.radius *= length;
      body.half_length *= length;
      return;
    case Shape::cylinder:  // UNMAPPED
    case Shape::hull:
    case Shape::compound:
    case Shape::mesh:
    case Shape::heightfield:
    case Shape::plane:
      return;
  }
  unknown_shape(body.shape);
}

}  // namespace

BodyState transformed(const BodyState& state, const Transform& transform, double elapsed) {
  // Every shape is its own mirror image in its x axis, so a mirrored body is only a turned one.
  const Quat& q = state.orientation;
  return {
      transform.length * (polar(state.position, transform) + transform.offset + elapsed * transform.boost),
      transform.turn * (transform.mirror ? Quat{q.w, q.x, -q.y, -q.z} : q),
      transform.length / transform.time * (polar(state.velocity, transform) + transform.boost),
      axial(state.angular_velocity, transform) / transform.time};
}

Scene transformed(Scene scene, const Transform& transform) {
  const double length = transform.length;
  const double acceleration = length / (transform.time * transform.time);
  World& world = scene.world;
  world.gravity = acceleration * polar(world.gravity, transform);
  world.dt *= transform.time;
  world.spinning_friction *= length;
  world.rolling_friction *= length;
  world.speculative_distance *= length;
  world.restitution_threshold *= length / transform.time;
  for (Body& body : scene.bodies) {
    if (body.motion == Motion::fixed && transform.boost != Vec3{}) body.motion = Motion::kinematic;
    scale_shape(body, length);
    body.mass *= transform.mass;
    body.inertia = transform.mass * length * length * body.inertia;
    body.start = transformed(body.start, transform, 0);
  }
  for (Load& load : scene.loads) {
    load.force = transform.mass * acceleration * polar(load.force, transform);
    load.torque = transform.mass * acceleration * length * axial(load.torque, transform);
  }
  return scene;
}

Scene reordered(Scene scene, const std::vector<int>& order) {
  std::vector<Body> bodies(scene.bodies.size());
  for (std::size_t i = 0; i < bodies.size(); ++i) bodies[order[i]] = std::move(scene.bodies[i]);
  scene.bodies = std::move(bodies);
  for (Load& load : scene.loads) load.body = order[load.body];
  for (PairOverride& pair : scene.pairs) pair.bodies = {order[pair.bodies[0]], order[pair.bodies[1]]};
  return scene;
}

}  // namespace slipcheck
