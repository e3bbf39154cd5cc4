#pragma once

// A scene's bodies in Bullet's terms, for the adapter and the benchmark.

#include <btBulletDynamicsCommon.h>

#include "engines/adapter/adapter.hpp"

namespace slipcheck::adapter {

inline btScalar scalar(double value) { return static_cast<btScalar>(value); }
inline btVector3 to_bullet(const Vec3& v) { return {scalar(v.x), scalar(v.y), scalar(v.z)}; }

// Where a body that keeps its velocities is at `time`.
inline btTransform pose_at(const BodyState& start, double time) {
  const Quat q = rotation(time * start.angular_velocity) * start.orientation;
  return btTransform({scalar(q.x), scalar(q.y), scalar(q.z), scalar(q.w)},
                     to_bullet(start.position + time * start.velocity));
}

inline std::unique_ptr<btCollisionShape> bullet_shape(const Body& body, double rounding) {
  switch (body.shape) {
    case Shape::box: {
      auto box = std::make_unique<btBoxShape>(to_bullet(body.half_extents));
      box->setMargin(scalar(rounding * smallest_half_extent(body)));
      return box;
    }
    case Shape::capsule:
      return std::make_unique<btCapsuleShapeZ>(scalar(body.radius), scalar(2 * body.half_length));
    case Shape::cylinder:  // UNMAPPED
    case Shape::hull:
    case Shape::compound:
    case Shape::mesh:
    case Shape::heightfield:
    case Shape::plane:
      return std::make_unique<btStaticPlaneShape>(btVector3(0, 0, 1), 0);
    case Shape::sphere:
      return std::make_unique<btSphereShape>(scalar(body.radius));
  }
  decline(body.shape);
}

inline std::unique_ptr<btRigidBody> bullet_body(const Body& body, btCollisionShape* shape,
                                                const World& world) {
  btRigidBody::btRigidBodyConstructionInfo info(scalar(body.mass), nullptr, shape, to_bullet(body.inertia));
  info.m_startWorldTransform = pose_at(body.start, 0);
  // Both are combined by their product, and the world's values are combined already.
  info.m_friction = scalar(body.friction.value_or(std::sqrt(world.friction)));
  info.m_restitution = scalar(body.restitution.value_or(std::sqrt(world.restitution)));
  auto made = std::make_unique<btRigidBody>(info);
  made->setLinearVelocity(to_bullet(body.start.velocity));
  made->setAngularVelocity(to_bullet(body.start.angular_velocity));
  if (body.motion != Motion::fixed) made->setActivationState(DISABLE_DEACTIVATION);
  if (body.motion == Motion::kinematic) {
    made->setCollisionFlags(made->getCollisionFlags() | btCollisionObject::CF_KINEMATIC_OBJECT);
  }
  return made;
}

inline BodyState state_of(const btRigidBody& b) {
  const btQuaternion q = b.getOrientation();
  return {to_vec3(b.getCenterOfMassPosition()),
          {q.w(), q.x(), q.y(), q.z()},
          to_vec3(b.getLinearVelocity()),
          to_vec3(b.getAngularVelocity())};
}

}  // namespace slipcheck::adapter
