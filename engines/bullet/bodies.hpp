#pragma once

// A scene's bodies in Bullet's terms, for the adapter and the benchmark.

#include <btBulletDynamicsCommon.h>

#include "engines/bullet/shapes.hpp"

namespace slipcheck::adapter {

inline std::unique_ptr<btRigidBody> bullet_body(const Body& body, btCollisionShape* shape,
                                                const World& world) {
  btRigidBody::btRigidBodyConstructionInfo info(scalar(body.mass), nullptr, shape, to_bullet(body.inertia));
  info.m_startWorldTransform = pose_at(body.start, 0);
  // Both are combined by their product, and the world's values are combined already.
  info.m_friction = scalar(body.friction.value_or(std::sqrt(world.friction)));
  info.m_restitution = scalar(body.restitution.value_or(std::sqrt(world.restitution)));
  info.m_rollingFriction = scalar(world.rolling_friction);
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
